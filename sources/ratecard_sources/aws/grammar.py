"""Reading a `usagetype`, in its classic, mantle and two Marketplace forms, and a display name."""

import re
from typing import NamedTuple

from ratecard.identity.tables import rewriter
from ratecard.model.price import BASE, When
from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common.meters import Undecoded, Vocabulary
from ratecard_sources.common.units import options


class Decoded(NamedTuple):
    rate: str
    mantle_id: str = ""  # the model's id, which only the mantle endpoint's form holds
    is_global: bool = False
    tier: str = ""
    long_context: bool = False
    choices: tuple[When, ...] = (BASE,)  # every set of options that it bills


_WORDS = Vocabulary(__file__)
_KINDS: dict[str, str] = _WORDS.tables["kinds"]
_MEDIA = {"text": "", "speech": "_audio", "audio": "_audio", "image": "_image", "video": "_video"}
_MARK = re.compile(f"-({'|'.join(_WORDS.marks)})(?=-|$)")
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
_respell = rewriter(_MARKETPLACE_REWRITES)
_IMAGE = re.compile(r".+-[TI]2I-(?P<side>\d+)-(?P<quality>Standard|Premium)")
_VIDEO = re.compile(r".+-[TI]2V-Medfps-HDRes")
_EMBEDDED_IMAGE = re.compile(r".+Embeddings.*-input-image(?:-(?P<tier>batch))?")
_SEARCH = re.compile(r".+[-_]search_?units(?:-Units)?", re.IGNORECASE)
_DEFAULT_IMAGE = ("1024", "Standard")  # what the API draws unless asked otherwise
_NOISE = re.compile(
    r"^(?:openai|anthropic|amazon|meta|cohere|writer|nvidia|xai) "
    r"| \(amazon bedrock edition\)$| latency optimized$"
)


def decode(usagetype: str) -> Decoded:
    if marketplace := _MARKETPLACE.fullmatch(usagetype):
        found = re.fullmatch(_BILLED, _respell(marketplace["words"]).lower())
    else:
        found = _CLASSIC.fullmatch(_LATE_MEDIUM.sub(r"-\2-\1", usagetype))
    if not found or "cache" in found.groupdict().get("name", ""):
        raise Undecoded("unknown kind of token")
    if unknown := _MARK.sub("", found["marks"]):
        raise Undecoded(f"unknown words {unknown.removeprefix('-')!r}")
    marks = _WORDS.marks_in(_MARK.findall(found["marks"]))
    rate = _KINDS[found["kind"]] + _MEDIA[found["medium"] or "text"]
    if "lifetime" in marks and rate != "cache_write":
        raise Undecoded("ambiguous: a cache lifetime on what is no cache write")
    rate += marks.get("lifetime", "")
    if rate not in TOKEN_RATES:
        raise Undecoded(f"the feed has no rate {rate}")
    mantle_id = found["name"] if found.groupdict().get("mantle") else ""
    return Decoded(rate, mantle_id, "scope" in marks, marks.get("tier", ""), "context" in marks)


def decode_unit(usagetype: str) -> Decoded | None:
    if image := _IMAGE.fullmatch(usagetype):
        named = options(size=f"{image['side']}x{image['side']}", quality=image["quality"])
        choices = (BASE, named) if image.groups() == _DEFAULT_IMAGE else (named,)
        return Decoded("per_image", choices=choices)
    if embedded := _EMBEDDED_IMAGE.fullmatch(usagetype):
        return Decoded("per_image", tier=embedded["tier"] or "")
    if _VIDEO.fullmatch(usagetype):
        return Decoded("per_video_second")
    return Decoded("per_query") if _SEARCH.fullmatch(usagetype) else None


def model_called(display_name: str, mantle_ids: set[str]) -> str:
    """Go by the rules, else by the id that mantle rows give for the same display name."""
    words = re.sub(r"[\s-]+", "-", _NOISE.sub("", display_name.lower()).strip())
    if model := _WORDS.model(_WORDS.tables["models"], words):
        return model
    if len(mantle_ids) != 1:
        raise Undecoded(f"unknown model {display_name!r}")
    return min(mantle_ids)
