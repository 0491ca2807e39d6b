"""Reading a meter's name: each word marks a scope, a tier and so on, or is part of the model."""

import re
from typing import NamedTuple

from ratecard_sources.azure.models import kind_of, model_of
from ratecard_sources.common.meters import Undecoded, one_of_each


class Decoded(NamedTuple):
    model: str
    scope: str  # global, data zone or regional
    tier: str
    long_context: bool
    rate: str


_MARKS = {
    ("direction", "input"): "inp inpt input in",
    ("direction", "output"): "outp outpt output out opt",
    ("cache", "cached"): "cd cchd cched ccchd cached cache ch",
    ("write", "write"): "wr",
    ("lifetime", "12h"): "12hr 12h",
    ("scope", "global"): "gl glb glbl global",
    ("scope", "data zone"): "dz dzn dzone datazone",
    ("scope", "regional"): "regnl rgnl regn regional rg",
    ("tier", ""): "std",
    ("tier", "batch"): "batch",
    ("tier", "priority"): "pp prty",
    ("tier", "flex"): "flex fl",
    ("context", "short"): "shortco shco",
    ("context", "long"): "longco loco l",
    ("medium", ""): "txt text",
    ("medium", "_audio"): "aud audio",
    ("medium", "_image"): "img image",
}
_MARK_OF = {word: mark for mark, words in _MARKS.items() for word in words.split()}
_RATES = {
    frozenset({"input"}): "input",
    frozenset({"output"}): "output",
    frozenset({"cached"}): "cache_read",
    frozenset({"cached", "input"}): "cache_read",
    frozenset({"cached", "write"}): "cache_write",
    frozenset({"cached", "write", "12h"}): "cache_write_12h",
}
_NO_SCOPE = "ambiguous: no word says global, data zone or regional"
_FINE_TUNING = re.compile(
    r"(?<![a-z])([rs]?ft|fine[ -]?tuned|training|trng|hosting|hstng|grader|grdr|dev)(?![a-z])"
    r"|\dbft",
    re.IGNORECASE,
)
# In order. A medium that is part of the model's name is glued to it, so that it is no mark.
_REWRITES = (
    (r"( 1m)? tokens$", ""),
    (r"\bdata zone\b", "datazone"),
    (r"\b(batch)(?=inp|outp)", r"\1 "),
    (r"\bcdwr", "cd wr "),
    (r"\brealtimeprvw(aud|txt)?", r"realtime prvw \1 "),
    (r"\b(gpt4o)(?=mini)|\b(mini|aud|txt)(?=\d{4}\b)", r"\1\2 "),
    (r"\bmn\b", "mini"),
    (r"\btext embedding\b", "embedding"),
    (r"(?<=\d)(?=flash)|(?<=flash)(?=\d{4}\b)", " "),
    (r"^image(\d)(\d)\b", r"image \1.\2"),
    (r"^(gpt |mai )?(image|img) (?=\d)", "gptimage "),
    # In `gpt aud mini Inp` the one word names both the model and the medium.
    (r"^(gpt ?(?:4o )?(?:mini )?)(?:aud|audio)\b(?=.* (?:txt|text)\b)(?!.* rt\b)", r"\1spoken"),
    (r"^(gpt ?(?:4o )?(?:mini )?)(?:aud|audio)\b(?!.* rt\b)", r"\1spoken aud"),
)


def is_fine_tuning(product: str, meter: str) -> bool:
    return "ft models" in product.lower() or bool(_FINE_TUNING.search(meter))


def decode(product: str, meter: str) -> Decoded:
    text = re.sub(r"[\s_-]+", " ", meter.lower())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    marks = one_of_each(_MARK_OF[word] for word in text.split() if word in _MARK_OF)
    model = model_of(product, "-".join(word for word in text.split() if word not in _MARK_OF))
    if kind_of(model) in ("embedding", "rerank", "other"):
        marks.setdefault("direction", "input")
    if model.startswith("phi-"):  # sold at one price, whatever the deployment
        marks.setdefault("scope", "global")
    if "scope" not in marks:
        raise Undecoded(_NO_SCOPE)
    billed = frozenset(
        marks[role] for role in ("direction", "cache", "write", "lifetime") if role in marks
    )
    if billed not in _RATES:
        raise Undecoded("ambiguous: its words name no one kind of token")
    return Decoded(
        model,
        marks["scope"],
        marks.get("tier", ""),
        marks.get("context") == "long",
        _RATES[billed] + marks.get("medium", ""),
    )


def split_scope(meter: str) -> tuple[str, list[str]]:
    """Give the scope of a meter that has no other mark, and the rest of its words."""
    words = re.sub(r"[\s_-]+", " ", meter.lower()).replace("data zone", "datazone").split()
    marks = [word for word in words if _MARK_OF.get(word, ("",))[0] == "scope"]
    if len(marks) != 1:
        raise Undecoded(_NO_SCOPE)
    return _MARK_OF[marks[0]][1], [word for word in words if word not in marks]
