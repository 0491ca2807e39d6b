"""Reading a meter's name: each word marks a scope, a tier and so on, or is part of the model."""

import re
from decimal import Decimal
from typing import NamedTuple

from ratecard.identity.tables import rewriter
from ratecard.model.money import ONE, THOUSAND
from ratecard.model.observation import ModelKind
from ratecard.model.price import BASE, When
from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.meters import Undecoded, Vocabulary


class Decoded(NamedTuple):
    model: str
    scope: str  # global, data zone or regional
    rate: str
    factors: dict[str, Decimal]  # to the feed's unit, for each `unitOfMeasure` that it may have
    choices: tuple[When, ...] = (BASE,)  # every set of options that it bills
    tier: str = ""
    long_context: bool = False


WORDS = Vocabulary(__file__)
_PER_MILLION = {"1K": THOUSAND, "1M": ONE}
_RATES = {
    ("input",): "input",
    ("output",): "output",
    ("cached",): "cache_read",
    ("input", "cached"): "cache_read",
    ("cached", "write"): "cache_write",
    ("cached", "write", "12h"): "cache_write_12h",
}
NO_SCOPE = "ambiguous: no word says global, data zone or regional"
_FINE_TUNING = re.compile(
    r"(?<![a-z])([rs]?ft|fine[ -]?tuned|training|trng|hosting|hstng|grader|grdr|dev)(?![a-z])"
    r"|\dbft",
    re.IGNORECASE,
)
_respell = rewriter(WORDS.tables["spellings"].items())
_respell_openai = rewriter(WORDS.tables["openai_spellings"].items())
_SNAPSHOT = re.compile(r"(?P<words>.+)-(?P<month>\d\d)(?P<day>\d\d)(?P<year>20\d\d)?")


def is_fine_tuning(product: str, meter: str) -> bool:
    return "ft models" in product.lower() or bool(_FINE_TUNING.search(meter))


def decode(product: str, meter: str) -> Decoded:
    words = _respell(meter.lower()).split()
    marks = WORDS.marks_in(words)
    model = _model_of(product, "-".join(word for word in words if word not in WORDS.marks))
    if kind_of(model) in ("embedding", "rerank", "other"):
        marks.setdefault("direction", "input")
    if model.startswith("phi-"):  # sold at one price, whatever the deployment
        marks.setdefault("scope", "global")
    if "scope" not in marks:
        raise Undecoded(NO_SCOPE)
    billed = tuple(filter(None, map(marks.get, ("direction", "cache", "write", "lifetime"))))
    if billed not in _RATES:
        raise Undecoded("ambiguous: its words name no one kind of token")
    if (rate := _RATES[billed] + marks.get("medium", "")) not in TOKEN_RATES:
        raise Undecoded(f"the feed has no rate {rate}")
    tier, is_long = marks.get("tier", ""), marks.get("context") == "long"
    return Decoded(model, marks["scope"], rate, _PER_MILLION, tier=tier, long_context=is_long)


def _model_of(product: str, words: str) -> str:
    """Name the model, with its snapshot, from a meter's own words joined by hyphens."""
    families = WORDS.tables["models"]
    family = next((name for name in families if name in product.lower().split()), None)
    if family is None:
        raise Undecoded(f"unknown product {product!r}")
    name = _respell_openai(words) if family == "openai" else words
    if model := WORDS.model(families[family], name):
        return model
    dated = _SNAPSHOT.fullmatch(name)
    if not (dated and (model := WORDS.model(families[family], dated["words"]))):
        raise Undecoded(f"unknown model {words!r} in {product!r}")
    _, month, day, year = dated.groups()
    known = [f"{year}-{month}-{day}"] if year else WORDS.tables["snapshots"].get(model, ())
    snapshot = next((date for date in known if date.endswith(f"-{month}-{day}")), month + day)
    return f"{model}-{snapshot}"


def kind_of(model: str) -> ModelKind:
    if model == "model-router":
        return "other"
    return "audio" if re.search("-tts|-transcribe", model) else kind_by_name(model)
