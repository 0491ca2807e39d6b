"""The known log formats, and choosing one for a row."""

from functools import lru_cache
from importlib import import_module

from ratecard.errors import LogError
from ratecard.logs.formats.format import Format
from ratecard.model.price import Json

# A row that no maker's format claims is read as a log of one's own.
CALLS = "calls"
# Of two that claim a row, the earlier reads it.
_MODULES = (
    *("openai_exports", "anthropic_exports", "bedrock", "otlp", "litellm", "langfuse"),
    *("openrouter", "codex", "gemini_cli", "opencode", "pi", "claude_code"),
)
_MAKERS: list[Format] = [
    f for name in _MODULES for f in import_module(f"{__name__}.{name}").FORMATS
]
NAMES = (CALLS, *(one.name for one in _MAKERS))
ADVICE = f"The known formats are {', '.join(NAMES)}"


def named(name: str) -> Format | None:
    if name not in NAMES:
        raise LogError(f"no log format is named {name!r:.60}. {ADVICE}")
    return next((one for one in _MAKERS if one.name == name), None)


def claiming(row: Json) -> Format | None:
    return next((one for one in possible(*row) if one.claims(row)), None)


@lru_cache(maxsize=1024)
def possible(*names: str) -> list[Format]:
    return [one for one in _MAKERS if any(key in names for key in one.keys)]
