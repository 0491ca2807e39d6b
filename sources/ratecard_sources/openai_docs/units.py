"""Rows priced by the minute, the character or the second of video."""

import re
from decimal import Decimal

from ratecard.model.money import ONE, scaled
from ratecard.model.price import BASE, When
from ratecard_sources.common.page_prices import Statement
from ratecard_sources.common.units import options
from ratecard_sources.common.wording import DOLLARS, Span, dollars

PER_SECOND = "price per second"
RESOLUTION = re.compile(r"\d+p|\dk", re.IGNORECASE)
PER_UNIT = re.compile(rf"{DOLLARS} / (minute|second|hour|image|1M characters)")

_RATES = {
    "minute": ("per_audio_hour", Decimal(60)),
    "1M characters": ("per_million_characters", ONE),
}
_VIDEO_COLUMNS = {"model", "size", "portrait", "landscape", PER_SECOND}
_DEFAULT_RESOLUTION = "720p"


def unit_statements(cells: dict[str, str], when: When, span: Span) -> list[Statement]:
    if PER_SECOND in cells:
        return _video(cells, when, span)
    found = [price for cell in cells.values() if (price := PER_UNIT.fullmatch(cell))]
    if len(found) > 1 or any(price[2] not in _RATES for price in found):
        raise ValueError(f"cannot tell what {found[-1][0]!r} counts")
    return [
        Statement(when, _RATES[unit][0], scaled(dollars(amount), _RATES[unit][1]), span)
        for amount, unit in (price.groups() for price in found)
    ]


def _video(cells: dict[str, str], when: When, span: Span) -> list[Statement]:
    price, size = re.fullmatch(DOLLARS, cells[PER_SECOND]), cells.get("size", "")
    if not (price and RESOLUTION.fullmatch(size) and cells.keys() <= _VIDEO_COLUMNS):
        raise ValueError(f"unreadable video price {cells[PER_SECOND]!r} for {size!r}")
    choices = [options(resolution=size), *([BASE] if size == _DEFAULT_RESOLUTION else [])]
    return [
        Statement(choice._replace(tier=when.tier), "per_video_second", dollars(price[1]), span)
        for choice in choices
    ]
