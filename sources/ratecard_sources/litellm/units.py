"""A row's prices by the unit. What a field counts depends on the row's `mode`."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from pydantic import BaseModel

from ratecard.model.money import MILLION, scaled
from ratecard.model.price import BASE, Price
from ratecard_sources.common.json_rows import AMOUNTS, Amount, Fields, checked
from ratecard_sources.common.units import SECONDS_AN_HOUR, options, put, undivided, with_default
from ratecard_sources.litellm.keys import Place

_Amounts = dict[str, Decimal]
_ByClip = dict[str, dict[str, Amount]]  # by length, then resolution

_BY_RESOLUTION = re.compile(r"(output_cost_per_(?:image|second))_(\d+p?|[\d.]+[kK])")
_FIELD = re.compile(
    r"(?:in|out)put_cost_per_(?:image|pixel|second|character|query|(?:audio|video)_per_second)"
    rf"|(?:ocr|annotation)_cost_per_page(?:_batches)?|{_BY_RESOLUTION.pattern}"
)
_CLIPS = "output_cost_per_video_clip"
_FAL_MEGAPIXEL = Decimal(1024 * 1024)
# With fewer digits, a price per second is the seller's own and was not cut short.
_DIGITS_OF_A_QUOTIENT = 3


class _ByResults(BaseModel):
    input_cost_per_query: Amount
    max_results_range: tuple[int, int]


@lru_cache(maxsize=4096)
def is_unit_field(field: str) -> bool:
    return field == _CLIPS or bool(_FIELD.fullmatch(field))


def unit_price(place: Place, mode: str | None, row: Fields) -> Price:
    if mode not in _READERS:
        return {}
    fields = {n: row[n] for n in filter(is_unit_field, row) if n != _CLIPS and row[n]}
    return _READERS[mode](place, AMOUNTS.validate_python(fields), row)


def _images(place: Place, amounts: _Amounts, _: Fields) -> Price:
    price = _by_resolution(amounts, "output_cost_per_image", "per_image")
    # Where no output field stands beside it, an input field holds the generated image's price.
    per_image = amounts.get("output_cost_per_image") or amounts.get("input_cost_per_image")
    per_pixel = amounts.get("output_cost_per_pixel")
    size = dict(place.when.options).get("size", "")
    if per_image:
        put(price, place.when, {"per_image": scaled(per_image)})
    else:
        per_pixel = per_pixel or amounts.get("input_cost_per_pixel")
    if per_pixel and not size:
        megapixel = _FAL_MEGAPIXEL if place.seller == "fal-ai" else MILLION
        put(price, place.when, {"per_megapixel": scaled(per_pixel, megapixel)})
    elif per_pixel and not per_image:
        width, height = map(int, size.split("x"))
        put(price, place.when, {"per_image": undivided(per_pixel, Decimal(width * height))})
    return price


def _video(place: Place, amounts: _Amounts, row: Fields) -> Price:
    price = _by_resolution(amounts, "output_cost_per_second", "per_video_second")
    usual = amounts.get("output_cost_per_second") or amounts.get("output_cost_per_video_per_second")
    if usual:
        put(price, place.when, {"per_video_second": scaled(usual)})
    for length, by_resolution in checked(row.get(_CLIPS) or {}, _ByClip).items():
        seconds = int(length.removesuffix("s"))
        for resolution, amount in by_resolution.items():
            if seconds and (rate := scaled(amount / seconds)) * seconds == amount:
                when = options(duration=seconds, resolution=resolution)
                put(price, when, {"per_video_second": rate})
    return _with_video_defaults(price, place)


def _with_video_defaults(price: Price, place: Place) -> Price:
    """Say what a lab's plain rate stands for, so that another choice is not billed at it."""
    if place.name.startswith("sora-2"):
        return with_default(price, "resolution", "720p")
    if place.seller not in ("google", "vertex") or not re.match(r"veo-(?!2)", place.name):
        return price
    if len(price) > 1 and BASE in price:
        price = {options(resolution=size): dict(price[BASE]) for size in ("720p", "1080p")} | price
    return with_default(price, "audio", "true")


def _by_resolution(amounts: _Amounts, stem: str, rate: str) -> Price:
    return {
        options(resolution=found[2]): {rate: scaled(amount)}
        for field, amount in amounts.items()
        if (found := _BY_RESOLUTION.fullmatch(field)) and found[1] == stem
    }


def _audio(_: Place, amounts: _Amounts, __: Fields) -> Price:
    if per_character := amounts.get("input_cost_per_character"):
        return {BASE: {"per_million_characters": scaled(per_character, MILLION)}}
    # A row that has both repeats one charge.
    per_second = amounts.get("input_cost_per_second") or amounts.get("output_cost_per_second")
    return {BASE: {"per_audio_hour": _hourly(per_second)}} if per_second else {}


def _hourly(per_second: Decimal) -> Decimal:
    if len(per_second.normalize().as_tuple().digits) < _DIGITS_OF_A_QUOTIENT:
        return scaled(per_second, SECONDS_AN_HOUR)
    return undivided(per_second, SECONDS_AN_HOUR)


def _pages(_: Place, amounts: _Amounts, __: Fields) -> Price:
    price: Price = {}
    for stem, when in (("ocr", BASE), ("annotation", options(annotated=True))):
        for suffix, tier in (("", ""), ("_batches", "batch")):
            if amount := amounts.get(f"{stem}_cost_per_page{suffix}"):
                price[when._replace(tier=tier)] = {"per_page": scaled(amount)}
    return with_default(price, "annotated", "false") if any(w.options for w in price) else price


def _queries(_: Place, amounts: _Amounts, row: Fields) -> Price:
    if amount := amounts.get("input_cost_per_query"):
        return {BASE: {"per_query": scaled(amount)}}
    price: Price = {}
    for step in checked(row.get("tiered_pricing") or [], list[_ByResults]):
        when = options(max_results="-".join(map(str, step.max_results_range)))
        price[when] = {"per_query": scaled(step.input_cost_per_query)}
    return price


def _embedded(_: Place, amounts: _Amounts, row: Fields) -> Price:
    """An embedding model bills each kind of input in its own unit, text tokens included."""
    names = {"input_cost_per_image": "per_image", "input_cost_per_query": "per_query"}
    if not any(field.endswith("s_interval") for field in row):  # priced by frames a second
        names["input_cost_per_video_per_second"] = "per_video_second"
    rates = {rate: scaled(amounts[field]) for field, rate in names.items() if field in amounts}
    if per_second := amounts.get("input_cost_per_audio_per_second"):
        rates["per_audio_hour"] = _hourly(per_second)
    return {BASE: rates} if rates else {}


_READERS: dict[str | None, Callable[[Place, _Amounts, Fields], Price]] = {
    **dict.fromkeys(("image_generation", "image_edit"), _images),
    **dict.fromkeys(("audio_speech", "audio_transcription", "realtime"), _audio),
    **dict.fromkeys(("rerank", "search", "vector_store", "evaluation"), _queries),
    None: _audio,  # Deepgram's voices have no mode
    "video_generation": _video,
    "ocr": _pages,
    "embedding": _embedded,
}
