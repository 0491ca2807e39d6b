"""What the vendors' guides say of rates that no source states. A stated rate always wins.

docs/billing.md lists these rules for readers.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import NamedTuple


class Rule(NamedTuple):
    offers: str  # a pattern for `seller/model`
    subject: str
    factor: str
    says: str


_CLAUDE = r".*/claude-.*"
_CLAUDE_FROM_4_5 = r"claude-[a-z]+-(4-[5-9]|[5-9]).*"
_GPT_FROM_5_6 = r"(openai|azure)/gpt-(5\.[6-9]|[6-9]).*"

# A whole tier or region, as a multiple of the standard, global rates.
_CONDITIONS = (
    Rule(r"anthropic/.*", "batch", "0.5", "Anthropic's batch is half price"),
    Rule(r"anthropic/claude-opus-(4-8|5|5-5)", "fast", "2", "Anthropic's fast mode is 2×"),
    Rule(r"openai/(?!ft:).*", "batch", "0.5", "OpenAI's batch is about half price"),
    Rule(r"google/gemini-.*", "batch", "0.5", "Gemini's batch is half price"),
    Rule(r"google/gemini-.*", "flex", "0.5", "Gemini's flex is half price"),
    Rule(r"google/gemini-.*", "priority", "1.8", "Gemini's priority is 1.8×"),
    Rule(r"anthropic/claude-[a-z]+-(4-[6-9]|[5-9]).*", "us", "1.1", "US-only inference is 1.1×"),
    Rule(f"(bedrock|vertex)/{_CLAUDE_FROM_4_5}", "regional", "1.1", "regional Claude is 1.1×"),
)
# A cache rate, as a multiple of the input rate. The first match wins.
_CACHE = (
    Rule(r".*/claude-(opus|sonnet)-5-5", "cache_read", "0.05", "this model's reads are 0.05×"),
    Rule(r".*/claude-(fable|mythos)-5-1", "cache_read", "0.025", "this model's reads are 0.025×"),
    Rule(_CLAUDE, "cache_read", "0.1", "Claude's cache reads are 0.1× input"),
    Rule(_CLAUDE, "cache_write", "1.25", "Claude's 5-minute writes are 1.25× input"),
    Rule(_CLAUDE, "cache_write_1h", "2", "Claude's 1-hour writes are 2× input"),
    Rule(_GPT_FROM_5_6, "cache_write", "1.25", "from GPT-5.6, writes are 1.25× input"),
    Rule(_GPT_FROM_5_6, "cache_write_12h", "2.5", "from GPT-5.6, 12-hour writes are 2.5× input"),
    Rule(r"(openai|azure)/.*", "cache_write", "1", "before GPT-5.6, writes cost nothing extra"),
    Rule(r"google/gemini-4-argon.*", "cache_read", "0.05", "this model's reads are 0.05× input"),
    Rule(r"google/gemini-2\.0-flash", "cache_read", "0.25", "this model's reads are 0.25× input"),
    Rule(r"google/gemini-(2\.5|3).*", "cache_read", "0.1", "Gemini's cache reads are 0.1× input"),
    Rule(r".*", "cache_read", "1", "no cache discount is listed, so reads are assumed to be input"),
    Rule(r".*", "cache_write", "1", "no write price is listed, so writes are assumed to be input"),
)
# A fee, in USD.
_FEES = (Rule(r"anthropic/.*", "web_search_per_call", "0.01", "Anthropic charges $10 per 1,000"),)


@cache
def _matcher(offers: str) -> Callable[[str], object]:
    return re.compile(offers).fullmatch


class Vendor:
    """The rules that hold for one seller's offer of one model."""

    def __init__(self, seller: str, model: str) -> None:
        self._offer = f"{seller}/{model}"
        self.no_cache_in_batch = seller == "bedrock"

    def _is(self, offers: str) -> bool:
        return _matcher(offers)(self._offer) is not None

    def _find(self, rules: tuple[Rule, ...], subject: str) -> tuple[Decimal, str] | None:
        for rule in rules:
            if rule.subject == subject and self._is(rule.offers):
                return Decimal(rule.factor), rule.says
        return None

    def multiple(self, tier_or_region: str) -> tuple[Decimal, str] | None:
        return self._find(_CONDITIONS, tier_or_region)

    def cache_multiple(self, name: str) -> tuple[Decimal, str] | None:
        return self._find(_CACHE, name)

    def fee(self, name: str) -> tuple[Decimal, str] | None:
        return self._find(_FEES, name)

    def fast_is_priority(self) -> bool:
        return self._is(r".*/(gpt-|o\d|codex|chat).*")

    def batch_has_no_cache_discount(self) -> bool:
        return self._is(r"(openai|azure)/(?!gpt-[5-9]).*")

    def tiers_keep_read_price(self) -> bool:
        return self._is(r"(google|vertex)/gemini-(2\.5-|3\.1-pro).*")

    def audio_may_cost_as_text(self) -> bool:
        return self._is(r".*/gemini-.*")
