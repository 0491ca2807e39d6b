"""The sources. Each module or package here, apart from `common`, defines one as `SOURCE`."""

from importlib import import_module
from pkgutil import iter_modules

from ratecard_sources.common.source import NO_LICENSE, Source


def all_sources() -> dict[str, Source]:
    names = (module.name for module in iter_modules(__path__) if module.name != "common")
    sources: list[Source] = [import_module(f"{__name__}.{name}").SOURCE for name in names]
    return {source.info.name: source for source in sources}


def source_groups() -> dict[str, list[str]]:
    """Give the names that stand for several sources."""
    groups: dict[str, list[str]] = {"sellers": [], "unlicensed": []}
    for name, source in all_sources().items():
        if source.group:
            groups[source.group].append(name)
        if source.info.license == NO_LICENSE:
            groups["unlicensed"].append(name)
    return groups
