"""From the words that a meter has for its model to the id under which Azure deploys it."""

import re

from ratecard.identity.tables import rewriter
from ratecard.model.observation import ModelKind
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.meters import Undecoded, Vocabulary

WORDS = Vocabulary(__file__)
_OPENAI_REWRITES = (
    (r"^az-|-rsng", ""),
    (r"^(?:gpt-?)?(?=\d)", "gpt-"),
    (r"^gpt-([3-9])(\d)(?![\d.])", r"gpt-\1.\2"),
    (r"^(gpt-[\d.]+)(?=[a-z]{3})", r"\1-"),
    (r"-(?:turbo|trb)-?(?=\d+k)", "-turbo-"),
    (r"-(?:rt|rtime|realtime-prvw)\b", "-realtime"),
    (r"-(?:trscb|tcrb)\b", "-transcribe"),
    (r"-sunbst\b", "-sunburst"),
    (r"-spoken\b", "-audio"),
)
_respell_openai = rewriter(_OPENAI_REWRITES)
_SNAPSHOT = re.compile(r"(?P<words>.+)-(?P<month>\d\d)(?P<day>\d\d)(?P<year>20\d\d)?")


def model_of(product: str, words: str) -> str:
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
