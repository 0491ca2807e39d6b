"""The known log formats, one to a module, and choosing one for a row."""

from functools import lru_cache

from ratecard.errors import LogError
from ratecard.logs.formats import (
    anthropic_exports,
    bedrock,
    claude_code,
    codex,
    gemini_cli,
    langfuse,
    litellm,
    openai_exports,
    opencode,
    openrouter,
    otlp,
    pi,
    qwen_code,
)
from ratecard.logs.formats.format import Format
from ratecard.model.price import Json

# A row that no maker's format claims is read as a log of one's own.
CALLS = "calls"
# Of two that claim a row, the earlier reads it.
MAKERS = (
    *(openai_exports.COSTS, openai_exports.USAGE, anthropic_exports.COSTS, anthropic_exports.USAGE),
    *(one.FORMAT for one in (bedrock, otlp, litellm, langfuse, openrouter, codex)),
    *(one.FORMAT for one in (gemini_cli, qwen_code, opencode, pi, claude_code)),
)
NAMES = (CALLS, *(one.name for one in MAKERS))
ADVICE = f"The known formats are {', '.join(NAMES)}"


def named(name: str) -> Format | None:
    if name not in NAMES:
        raise LogError(f"no log format is named {name!r:.60}. {ADVICE}")
    return next((one for one in MAKERS if one.name == name), None)


def claiming(row: Json) -> Format | None:
    for one in possible(*row):
        if one.claims(row):
            return one
    return None


@lru_cache(maxsize=1024)
def possible(*names: str) -> list[Format]:
    return [one for one in MAKERS if any(key in names for key in one.keys)]
