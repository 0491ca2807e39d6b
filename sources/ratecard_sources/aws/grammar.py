"""Reading a `usagetype`, in its classic, mantle and two Marketplace forms."""

import re
from typing import NamedTuple

from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common.meters import Undecoded


class Decoded(NamedTuple):
    mantle_id: str  # the model's id, which only the mantle endpoint's form holds
    is_global: bool
    tier: str
    long_context: bool
    rate: str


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
    "1h": ("lifetime", "_1h"),
}
_MARK = re.compile(f"-({'|'.join(_MARKS)})(?=-|$)")
_BILLED = rf"(?:(?P<medium>{'|'.join(_MEDIA)})-)?(?P<kind>{'|'.join(_KINDS)})(?P<marks>(?:-.+)?)"
_CLASSIC = re.compile(rf"[A-Z0-9]+-(?P<name>.+?)(?P<mantle>-mantle)?-{_BILLED}")
_MARKETPLACE = re.compile(r"[A-Z0-9]+-MP:[A-Z0-9]+_(?P<words>.+)-Units")
# These bring a Marketplace name to the classic form's words and order.
_RESPELLINGS = (
    (r"^MillionBatch(\w+?Tokens)", r"\1_Batch"),
    (r"^(CacheWrite)(1h)(InputTokenCount)", r"\1\3_\2"),
    (r"(?<=[a-z])(?=[A-Z])|_", "-"),
)


def decode(usagetype: str) -> Decoded:
    if marketplace := _MARKETPLACE.fullmatch(usagetype):
        words = marketplace["words"]
        for pattern, replacement in _RESPELLINGS:
            words = re.sub(pattern, replacement, words)
        found = re.fullmatch(_BILLED, words.lower())
    else:
        found = _CLASSIC.fullmatch(usagetype)
    if not found:
        raise Undecoded("unknown kind of token")
    marks = _read_marks(found["marks"])
    rate = _KINDS[found["kind"]] + _MEDIA[found["medium"] or "text"]
    if "lifetime" in marks and rate != "cache_write":
        raise Undecoded("ambiguous: a cache lifetime on what is no cache write")
    rate += marks.get("lifetime", "")
    if rate not in TOKEN_RATES:
        raise Undecoded(f"the feed has no rate {rate}")
    mantle_id = found["name"] if found.groupdict().get("mantle") else ""
    return Decoded(mantle_id, "scope" in marks, marks.get("tier", ""), "context" in marks, rate)


def _read_marks(words: str) -> dict[str, str]:
    if unknown := _MARK.sub("", words):
        raise Undecoded(f"unknown words {unknown.removeprefix('-')!r}")
    marks: dict[str, str] = {}
    for role, value in map(_MARKS.__getitem__, _MARK.findall(words)):
        if marks.setdefault(role, value) != value:
            raise Undecoded(f"ambiguous: two words for its {role}")
    return marks
