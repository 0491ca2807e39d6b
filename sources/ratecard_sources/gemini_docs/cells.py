"""One Paid Tier cell, which may hold prices by prompt size, modality, date and unit."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ratecard.model.price import BASE, Price, When
from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common.page_prices import Statement, fee
from ratecard_sources.common.units import at_resolution, with_default
from ratecard_sources.common.wording import DOLLARS, TOKENS, dollars, take_span, token_count

STORAGE = "cache_storage_per_mtok_hour"

_IMAGE = r"(?:[\d.]+k(?:/[\d.]+k)? )?(?:resolution )?image"
_PIECE = rf"{DOLLARS}(?: per | ?/ ?)(?:{_IMAGE}|\d+s audio|second|min(?:ute)?|frame)\b\**"
# In `$3.00 or $0.005/min (audio)`, what follows the second amount belongs to both.
_ALTERNATIVE = re.compile(rf" or {_PIECE}| \({_PIECE}\)")
_PER_PIECE = re.compile(
    rf"(?:equivalent to |and )?{_PIECE}(?: \([a-z /]+\))?(?: (?:through|starting) \w+ \d+, \d+)*"
)
_ASIDES = re.compile(
    r"same as standard(?= \$)|implicit caching only \(explicit caching is not supported\)"
)
_CLAUSE = re.compile(rf"{DOLLARS}([^$]*)")
_UNIT = re.compile(r"^ ?(?:/|per) (?:1,000,000|1m) tokens( per hour(?: \(storage price\))?)?")
_PROMPT_SIZE = re.compile(rf"prompts (<=|>) {TOKENS}(?: tokens?)?")
_MODALITY = r"(?:text|thinking|images?|video|audio)"
MODALITIES = re.compile(rf"\(({_MODALITY}(?:(?: ?/ ?|, | and |, and ){_MODALITY})*)\)")
_GROUNDING = re.compile(
    rf"[^$]*{DOLLARS} (?:/|per) 1,000 (?:grounded prompts|(?:search )?(?:queries|requests))[^$]*"
)
_PUNCTUATION = " ,.;*"
# `$0.0006 (image)` is the price of one image, though the header says per million tokens.
_LEAST_IMAGE_TOKEN_RATE = Decimal("0.01")
# In a table priced per image or per second, each row is one of the section's models.
_LABEL = re.compile(
    r"(?:(?:imagen|veo) [\d.]+ )?(?:(?P<line>standard|fast|ultra|lite) )?"
    r"(?:image|video(?P<audio> with audio)?) price(?: \(default\))?"
)
_LINE = re.compile(r"-(fast|ultra|lite)-")
_RESOLUTION = r"\d+[pk]"
_BY_SIZE = re.compile(rf"{DOLLARS}(?: \(({_RESOLUTION}(?:(?:, | and |/){_RESOLUTION})*)\))?")
_NOT_SOLD = re.compile(rf"\({_RESOLUTION}(?: output)? not supported\)")


def read_cell(cell: str, rate: str, modalities: str, tier: str) -> list[Statement]:
    """Give the token prices. One unknown word refuses the cell: it may qualify any of them."""
    text = _PER_PIECE.sub("", _ALTERNATIVE.sub("", _ASIDES.sub("", cell.lower())))
    try:
        if _CLAUSE.sub("", text).strip(_PUNCTUATION):
            raise ValueError("words before the first amount")
        return [
            statement
            for amount, terms in _CLAUSE.findall(text)
            for statement in _read_clause(dollars(amount), terms, rate, modalities, tier)
        ]
    except ValueError as error:
        raise ValueError(f"unreadable price {cell!r}") from error


def read_grounding(label: str, cell: str) -> list[Statement]:
    """Give the fee for a search beyond the free allowance, unless it is only announced."""
    text = cell.lower()
    found = _GROUNDING.fullmatch(text)
    tools = [tool for tool in ("maps", "search") if tool in label.lower()]
    if not found or len(tools) != 1:
        raise ValueError(f"unreadable price {cell!r}")
    if "coming soon" in text:
        return []
    rate = "maps_search_per_call" if tools == ["maps"] else "web_search_per_call"
    return [fee(rate, found[1], take_span(text)[0])]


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
    clauses = _BY_SIZE.findall(text)
    if _BY_SIZE.sub("", text).strip(" ,.*") or sum(not sizes for _, sizes in clauses) > 1:
        raise ValueError(f"unreadable price {cell!r}")
    price: Price = {}
    for amount, sizes in clauses:
        choices = [when for size in re.findall(_RESOLUTION, sizes) for when in at_resolution(size)]
        price |= {when: {rate: dollars(amount)} for when in choices or [BASE]}
    if named["audio"]:
        price = with_default(price, "audio", "true")
    stated = [Statement(w._replace(tier=tier), rate, rates[rate]) for w, rates in price.items()]
    return models, stated


def _read_clause(
    amount: Decimal, terms: str, rate: str, modalities: str, tier: str
) -> Iterator[Statement]:
    span, terms = take_span(terms)
    unit, terms = _take(_UNIT, terms)
    size, terms = _take(_PROMPT_SIZE, terms)
    named, terms = _take(MODALITIES, terms)
    per_hour = bool(unit and unit[1])
    if terms.strip(_PUNCTUATION) or (per_hour and rate not in ("cache_read", STORAGE)):
        raise ValueError(f"unknown terms {terms!r}")
    when = When(tier=tier, above_tokens=token_count(size[2]) if size and size[1] == ">" else 0)
    for name in _rate_names(STORAGE if per_hour else rate, named[1] if named else modalities):
        if not (name.endswith("_image") and amount < _LEAST_IMAGE_TOKEN_RATE):
            yield Statement(when, name, amount, span)


def _take(pattern: re.Pattern[str], terms: str) -> tuple[re.Match[str] | None, str]:
    return pattern.search(terms), pattern.sub("", terms, count=1)


def _rate_names(rate: str, modalities: str) -> list[str]:
    """A price that covers text is the plain rate, whatever else it covers."""
    if not modalities or "text" in modalities:
        return [rate]
    names = [f"{rate}_{each}" for each in ("audio", "image", "video") if each in modalities]
    if known := [name for name in names if name in TOKEN_RATES]:
        return known
    raise ValueError(f"no rate for {rate} of {modalities}")
