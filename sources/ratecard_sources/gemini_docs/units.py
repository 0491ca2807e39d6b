"""Tables priced per image or per second, where each row is one of the section's models."""

import re
from collections.abc import Sequence

from ratecard.model.price import BASE, Price
from ratecard_sources.common.page_prices import Statement
from ratecard_sources.common.units import options, with_default
from ratecard_sources.common.wording import DOLLARS, dollars

COLUMNS = {
    "paid tier, per image in usd": "per_image",
    "paid tier, per second in usd": "per_video_second",
}
_LABEL = re.compile(
    r"(?:(?:imagen|veo) [\d.]+ )?(?:(?P<line>standard|fast|ultra|lite) )?"
    r"(?:image|video(?P<audio> with audio)?) price(?: \(default\))?"
)
_LINE = re.compile(r"-(fast|ultra|lite)-")
_RESOLUTION = r"\d+[pk]"
_CLAUSE = re.compile(rf"{DOLLARS}(?: \(({_RESOLUTION}(?:(?:, | and |/){_RESOLUTION})*)\))?")
_NOT_SOLD = re.compile(rf"\({_RESOLUTION}(?: output)? not supported\)")
_DEFAULT_RESOLUTION = "720p"


def read_unit_row(
    ids: Sequence[str], label: str, cell: str, rate: str, tier: str
) -> tuple[list[str], list[Statement]]:
    """Give the ids that a row prices, and what it states of them."""
    named = _LABEL.fullmatch(label.lower())
    line = named and (named["line"] or "standard")
    models = [name for name in ids if line == (_LINE.findall(name) or ["standard"])[0]]
    if not (named and models):
        raise ValueError(f"no model id fits the row {label!r}")
    text = _NOT_SOLD.sub("", cell.lower())
    clauses = _CLAUSE.findall(text)
    if _CLAUSE.sub("", text).strip(" ,.*") or sum(not sizes for _, sizes in clauses) > 1:
        raise ValueError(f"unreadable price {cell!r}")
    price: Price = {}
    for amount, sizes in clauses:
        resolutions = re.findall(_RESOLUTION, sizes)
        price |= {options(resolution=size): {rate: dollars(amount)} for size in resolutions}
        if not resolutions or _DEFAULT_RESOLUTION in resolutions:
            price[BASE] = {rate: dollars(amount)}
    if named["audio"]:
        price = with_default(price, "audio", "true")
    stated = [Statement(w._replace(tier=tier), rate, rates[rate]) for w, rates in price.items()]
    return models, stated
