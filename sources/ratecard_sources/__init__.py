"""The sources. To add one, write a module that defines `SOURCE` and name it here."""

from importlib import import_module

from ratecard_sources.common.source import Source

_MODULES = (
    "litellm",
    "modelsdev",
    "genai_prices",
    "openrouter",
    "vercel",
    "azure",
    "aws",
    "anthropic_docs",
    "openai_docs",
    "gemini_docs",
)


def all_sources() -> dict[str, Source]:
    sources: list[Source] = [import_module(f"{__name__}.{name}").SOURCE for name in _MODULES]
    return {source.info.name: source for source in sources}
