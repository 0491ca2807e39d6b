"""Rates, their units and their conditions, written one way whatever the source."""

from decimal import Context, Decimal

from ratecard.model.money import ONE, scaled
from ratecard.model.observation import ModelKind
from ratecard.model.price import BASE, Price, Rates, When
from ratecard.model.rates import TOKEN_RATES

# The kind of a model that has no price per token, by the rate that it has.
UNIT_KINDS: dict[str, ModelKind] = {
    "per_image": "image",
    "per_megapixel": "image",
    "per_video_second": "other",
    "per_audio_hour": "audio",
    "per_million_characters": "audio",
    "per_page": "other",
    "per_query": "rerank",
}
SECONDS_AN_HOUR = Decimal(3600)
ESTIMATE = "an estimate of a price per token"


def put(price: Price, when: When, rates: Rates) -> None:
    if rates:
        price.setdefault(when, {}).update(rates)


def times(rates: Rates, factor: Decimal = ONE) -> Rates:
    """Multiply the rates per token, and leave out the fees."""
    return {name: scaled(rate, factor) for name, rate in rates.items() if name in TOKEN_RATES}


def threshold(tokens: int) -> int:
    """Spell a long-context boundary one way: 199999, 200000 and 200001 are all 200000."""
    nearest = round(tokens, -3)
    return nearest if nearest and abs(tokens - nearest) == 1 else tokens


def options(**chosen: object) -> When:
    """Give the condition for these options, in lower case, without the empty ones."""
    named = ((name, str(v).lower()) for name, v in chosen.items() if v not in (None, ""))
    return When(options=tuple(sorted(named)))


def at_resolution(size: str) -> tuple[When, ...]:
    """Give the conditions that a video's price at this size meets. The APIs' default is 720p."""
    return (options(resolution=size), *([BASE] if size == "720p" else []))


def with_default(price: Price, name: str, value: str) -> Price:
    """Name the value of an option that the prices without it stand for."""
    named = {
        when._replace(options=tuple(sorted((*when.options, (name, value))))): dict(rates)
        for when, rates in price.items()
        if name not in dict(when.options)
    }
    return named | price


def unit_kind(price: Price) -> ModelKind | None:
    """Give the kind of a model that is priced by the unit alone, and None for any other."""
    names = [name for rates in price.values() for name in rates]
    return UNIT_KINDS[names[0]] if names and all(name in UNIT_KINDS for name in names) else None


def undivided(quotient: Decimal, divisor: Decimal) -> Decimal:
    """Recover a price that a source divided and cut short: 0.00003083 a second is 0.111 an hour.

    That is the shortest number that gives the quotient to within its last digit.
    """
    quotient = scaled(quotient).normalize()
    product = scaled(quotient, divisor)
    _, digits, exponent = quotient.as_tuple()
    slack = divisor.scaleb(int(exponent))
    shorter = (Context(prec=length).plus(product) for length in range(1, len(digits)))
    return next((amount for amount in shorter if abs(amount - product) < slack), product)
