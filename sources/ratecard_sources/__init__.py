"""The sources. Each module or package here, apart from `common`, defines one as `SOURCE`."""

from importlib import import_module
from pkgutil import iter_modules

from ratecard_sources.common.source import Source


def all_sources() -> dict[str, Source]:
    names = (module.name for module in iter_modules(__path__) if module.name != "common")
    sources: list[Source] = [import_module(f"{__name__}.{name}").SOURCE for name in names]
    return {source.info.name: source for source in sources}
