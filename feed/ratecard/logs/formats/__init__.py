"""The known log formats, one to a module, and choosing one for a file."""

from collections.abc import Sequence
from typing import Any

from ratecard.errors import LogError
from ratecard.logs.formats import (
    anthropic_costs,
    anthropic_usage,
    bedrock,
    calls,
    claude_code,
    codex,
    langfuse,
    litellm,
    openai_costs,
    openai_usage,
    openrouter,
    otlp,
)
from ratecard.logs.formats.format import Format

CALLS = calls.FORMAT
_MAKERS = tuple(
    module.FORMAT
    for module in (
        *(openai_costs, openai_usage, anthropic_costs, anthropic_usage),
        *(bedrock, otlp, litellm, langfuse, openrouter, claude_code, codex),
    )
)
FORMATS = {one.name: one for one in (CALLS, *_MAKERS)}
ADVICE = f"The known formats are {', '.join(FORMATS)}"


def named(name: str) -> Format:
    if name not in FORMATS:
        raise LogError(f"no log format is named {name!r:.60}. {ADVICE}")
    return FORMATS[name]


def claiming(sample: Sequence[tuple[int, Any]]) -> Format | None:
    """Choose by a file's first rows. A maker's own format goes before plain calls."""
    rows = [fields for _, fields in sample if type(fields) is dict]
    return next((one for one in (*_MAKERS, CALLS) if any(map(one.claims, rows))), None)


def claiming_columns(columns: list[str], asked: Format | None) -> Format | None:
    for one in (*_MAKERS, CALLS):
        if one.claims(dict.fromkeys(one.columns(columns))):
            return asked or one
    return None
