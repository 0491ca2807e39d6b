"""The terms of each vendor's cache, which no price source carries.

docs/caching.md has the same table, with the guide that each entry comes from.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import Quote

MINUTE, HOUR = 60, 3600


class Lifetime(NamedTuple):
    name: str
    seconds: int | None  # of idleness, since a hit renews an entry; None if none is promised
    write_rate: str = "cache_write"
    is_stored: bool = False  # made by a request of its own, and paid for by the hour


class Deal(NamedTuple):
    lifetimes: tuple[Lifetime, ...]
    minimum: int | None  # tokens; None if not known
    block: int  # reads come in multiples of this many tokens
    storage: Decimal | None  # USD per million tokens per hour, for a row that lists none
    notes: tuple[str, ...]


_IMPLICIT = Lifetime("implicit", None)
_NO_PROMISE = "no hit is guaranteed, so the figures for implicit caching are its best case"
_GEMINI = "(?:google|vertex)/gemini-"
_OPENAI = "(?:openai|azure)/"
_FROM_5_6 = r"gpt-(?:5\.[6-9]|[6-9]).*"

# Each table is keyed by a pattern for `seller/model`, and the first match wins.
# Anthropic's prompt caching guide (2026-08), OpenAI's (2026-07 to 2026-10), Gemini's context
# caching guide (2026-09) and Bedrock's prompt caching guide (2026-05).
_TERMS: dict[str, tuple[tuple[Lifetime, ...], int, tuple[str, ...]]] = {
    ".*/claude-.*": ((Lifetime("5m", 5 * MINUTE), Lifetime("1h", HOUR, "cache_write_1h")), 1, ()),
    "bedrock/nova-.*": ((Lifetime("5m", 5 * MINUTE),), 1, ()),
    _OPENAI + _FROM_5_6: (
        (Lifetime("30m", 30 * MINUTE), Lifetime("12h", 12 * HOUR, "cache_write_12h")),
        1,
        ("caching is on by default; the 12-hour lifetime needs the Responses API",),
    ),
    _OPENAI + r"(?:gpt-(?!oss)|o\d|chatgpt|codex).*": (
        (Lifetime("5m", 5 * MINUTE), Lifetime("24h", 24 * HOUR)),
        128,
        (
            "caching is automatic and writes cost nothing extra; up to 24 hours needs "
            "prompt_cache_retention, on a model that offers it",
        ),
    ),
    _GEMINI + "4-argon.*": ((_IMPLICIT,), 1, (_NO_PROMISE,)),
    _GEMINI + r"(?:1|2\.0).*": ((Lifetime("explicit", HOUR, "input", is_stored=True),), 1, ()),
    _GEMINI + ".*": (
        (_IMPLICIT, Lifetime("explicit", HOUR, "input", is_stored=True)),
        1,
        (_NO_PROMISE,),
    ),
    ".*": (
        (Lifetime("default", None),),
        1,
        ("this seller's cache lifetime is not known, so no entry is taken to expire",),
    ),
}
_MINIMUMS = {
    "anthropic/claude-(?:(?:opus|fable|mythos)-5|(?:sonnet|haiku)-5-5)": 512,
    "anthropic/claude-(?:opus-4(?:-[18])?|sonnet-(?:5|4|4-[56]))": 1024,
    "anthropic/claude-(?:opus-4-7|3-5-haiku)": 2048,
    "anthropic/claude-(?:opus-4-[56]|haiku-4-5)": 4096,
    "bedrock/claude-sonnet-4-5": 4096,
    "openai/" + _FROM_5_6: 1024,
    r"google/gemini-2\.5-.*": 2048,
    r"google/gemini-(?:3\.1-pro.*|3\.[5-8]-flash)": 4096,
}
# Gemini's pricing page (2026-11). Flash is from 0.50 to 1.00 by model; the top is the safe one.
_STORAGE = {"google/gemini-.*-pro.*": Decimal("4.5"), "google/gemini-.*-flash.*": Decimal(1)}


def deal_of(quote: Quote) -> Deal:
    seller = quote.provenance.seller
    offer = f"{seller}/{quote.row_id.rpartition('/')[2]}"

    def matching(patterns: Iterable[str]) -> str:
        return next((pattern for pattern in patterns if re.fullmatch(pattern, offer)), "")

    lifetimes, block, notes = _TERMS[matching(_TERMS)]
    if seller not in ("anthropic", "openai"):  # A host offers a longer one only if it prices it.
        longer = [one for one in lifetimes if one.write_rate.startswith("cache_write_")]
        lifetimes = tuple(
            one for one in lifetimes if one not in longer or _is_stated(quote, one.write_rate)
        )
    minimum, storage = _MINIMUMS.get(matching(_MINIMUMS)), _STORAGE.get(matching(_STORAGE))
    return Deal(lifetimes, minimum, block, storage, notes)


def _is_stated(quote: Quote, name: str) -> bool:
    return name in quote.rates and name not in quote.derived
