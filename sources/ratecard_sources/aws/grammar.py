"""Reading a `usagetype`, in its classic, mantle and two Marketplace forms."""

import re
from typing import NamedTuple

from ratecard.model.price import BASE, When
from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common.meters import Undecoded, one_of_each


class Decoded(NamedTuple):
    rate: str
    mantle_id: str = ""  # the model's id, which only the mantle endpoint's form holds
    is_global: bool = False
    tier: str = ""
    long_context: bool = False
    choices: tuple[When, ...] = (BASE,)  # every set of options that it bills


_KINDS = {
    "input-tokens": "input",
    "input-token-count": "input",
    "output-tokens": "output",
    "output-token-count": "output",
    "cache-read-input-token-count": "cache_read",
    "cache-read-tokens": "cache_read",
    "cached-input-tokens": "cache_read",
    "cache-write-input-token-count": "cache_write",
    "cache-write-tokens": "cache_write",
}
_MEDIA = {"text": "", "speech": "_audio", "audio": "_audio", "image": "_image", "video": "_video"}
_MARKS = {
    "cross-region-global": ("scope", "global"),
    "global": ("scope", "global"),
    "long-context": ("context", "long"),
    "long-ctx": ("context", "long"),
    "standard": ("tier", ""),
    **{
        tier: ("tier", tier)
        for tier in ("batch", "flex", "priority", "latency-optimized", "ultrafast")
    },
    "30m": ("lifetime", ""),  # OpenAI's default
    "5m": ("lifetime", ""),  # Anthropic's
    **dict.fromkeys(("1h", "1-hour"), ("lifetime", "_1h")),
    **dict.fromkeys(("12h", "12-hour"), ("lifetime", "_12h")),
}
_MARK = re.compile(f"-({'|'.join(_MARKS)})(?=-|$)")
_BILLED = rf"(?:(?P<medium>{'|'.join(_MEDIA)})-)?(?P<kind>{'|'.join(_KINDS)})(?P<marks>(?:-.+)?)"
_CLASSIC = re.compile(rf"[A-Z0-9]+-(?P<name>.+?)(?P<mantle>-mantle)?-{_BILLED}")
# Nova 2 names the medium after the direction, and other models before it.
_LATE_MEDIUM = re.compile(rf"-((?:cache-[a-z]+-)?(?:in|out)put)-({'|'.join(_MEDIA)})(?=-token)")
_MARKETPLACE = re.compile(r"[A-Z0-9]+-MP:[A-Z0-9]+_(?P<words>.+)-Units")
# These bring a Marketplace name to the classic form's words and order.
_MARKETPLACE_REWRITES = (
    (r"^MillionBatch(\w+?Tokens)", r"\1_Batch"),
    (r"^(CacheWrite)(\d+[hm])(InputTokenCount)", r"\1\3_\2"),
    (r"(?<=[a-z])(?=[A-Z])|_", "-"),
)


def decode(usagetype: str) -> Decoded:
    if marketplace := _MARKETPLACE.fullmatch(usagetype):
        words = marketplace["words"]
        for pattern, replacement in _MARKETPLACE_REWRITES:
            words = re.sub(pattern, replacement, words)
        found = re.fullmatch(_BILLED, words.lower())
    else:
        found = _CLASSIC.fullmatch(_LATE_MEDIUM.sub(r"-\2-\1", usagetype))
    if not found or "cache" in found.groupdict().get("name", ""):
        raise Undecoded("unknown kind of token")
    if unknown := _MARK.sub("", found["marks"]):
        raise Undecoded(f"unknown words {unknown.removeprefix('-')!r}")
    marks = one_of_each(_MARKS[word] for word in _MARK.findall(found["marks"]))
    rate = _KINDS[found["kind"]] + _MEDIA[found["medium"] or "text"]
    if "lifetime" in marks and rate != "cache_write":
        raise Undecoded("ambiguous: a cache lifetime on what is no cache write")
    rate += marks.get("lifetime", "")
    if rate not in TOKEN_RATES:
        raise Undecoded(f"the feed has no rate {rate}")
    mantle_id = found["name"] if found.groupdict().get("mantle") else ""
    return Decoded(rate, mantle_id, "scope" in marks, marks.get("tier", ""), "context" in marks)
