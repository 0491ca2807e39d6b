"""Meters that bill by the image, second, page, search or hour of audio."""

import re
from decimal import Decimal

from ratecard.model.money import ONE, THOUSANDTH
from ratecard.model.price import BASE, When
from ratecard_sources.azure.grammar import NO_SCOPE, WORDS, Decoded
from ratecard_sources.common.meters import Undecoded
from ratecard_sources.common.units import options

_PRODUCTS = re.compile("OpenAI|Cohere|Mistral|Flux")
_PIECES = {"1": ONE, "100": Decimal("0.01"), "1K": THOUSANDTH}
_SECONDS = {"1": ONE, "1 Second": ONE}
# By the meter's last word: the rate, and the factor for each `unitOfMeasure`.
_UNITS = {
    "images": ("per_image", _PIECES),
    "pages": ("per_page", _PIECES),
    "search": ("per_query", _PIECES),
    "second": ("per_video_second", _SECONDS),
    "video": ("per_video_second", _SECONDS),
    "unit": ("per_audio_hour", {"1 Hour": ONE}),
}
_BY_AUDIO_HOUR = re.compile("whisper|translate")  # any other hourly unit is capacity
_DALL_E = re.compile(r"image dall e 3 (std|hd) (low|high)res(?: ep)?")
_SORA_1 = re.compile(r"sora (\d+p)( sq)? (\d+) (\d+)s")


def is_unit_meter(product: str, meter: str) -> bool:
    last = meter.lower().rpartition(" ")[2]
    billed = last in _UNITS and (last != "unit" or _BY_AUDIO_HOUR.search(meter.lower()))
    return bool(billed and _PRODUCTS.search(product))


def decode_unit(meter: str) -> Decoded:
    *named, last = re.sub(r"[\s_-]+", " ", meter.lower()).replace("data zone", "datazone").split()
    scopes = [word for word in named if WORDS.marks.get(word, ("",))[0] == "scope"]
    if len(scopes) != 1:
        raise Undecoded(NO_SCOPE)
    words = " ".join(word for word in named if word not in scopes)
    if not (model := WORDS.model(WORDS.tables["unit_models"], words)):
        raise Undecoded(f"unknown model {words!r}")
    return Decoded(model, WORDS.marks[scopes[0]][1], *_UNITS[last], _choices(words))


def _choices(words: str) -> tuple[When, ...]:
    if image := _DALL_E.fullmatch(words):
        quality = "standard" if image[1] == "std" else "hd"
        sizes = ("1024x1024",) if image[2] == "low" else ("1024x1792", "1792x1024")
        named = tuple(options(quality=quality, size=size) for size in sizes)
        return (BASE, *named) if image.groups() == ("std", "low") else named
    if video := _SORA_1.fullmatch(words):
        shape = "square" if video[2] else "wide"
        return (options(resolution=video[1], shape=shape, duration=f"{video[3]}-{video[4]}"),)
    if words.endswith("high res"):
        return (options(resolution="1024p"),)
    if words.startswith("sora"):
        return BASE, options(resolution="720p")
    if re.fullmatch(r"ocr \d( annot)?", words):
        annotated = words.endswith("annot")
        return (options(annotated=True),) if annotated else (BASE, options(annotated=False))
    return (BASE,)
