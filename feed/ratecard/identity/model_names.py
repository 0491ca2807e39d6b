"""One name for each model, whatever way a seller writes it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ratecard.identity.bedrock import split_profile
from ratecard.identity.labs import LABS, lab_of
from ratecard.identity.sellers import traits_of
from ratecard.identity.tables import TABLES, rewriter


class Name(NamedTuple):
    model: str  # the row's model
    spelling: str  # the model with the date or upstream host that might carry another price
    region: str = ""  # from a Bedrock profile: "global", "us", "eu" and so on
    latest: bool = False  # written `-latest`, which any other spelling outranks


_NAMES = TABLES["model_names"]
_rewrite = rewriter(_NAMES["rewrites"])
_DATE = re.compile(r"-(20\d\d)-?(\d\d)-?(\d\d)$")
_LATEST = re.compile(_NAMES["latest"])


@lru_cache(maxsize=1 << 16)
def identify(seller: str, name: str) -> Name:
    """Read a model id as `seller` writes it, without the seller's own prefix."""
    *path, last = name.strip().lower().removeprefix("~").split("/")
    region, last = split_profile(last) if seller == "bedrock" else ("", last)
    model, dated, latest = _normalize(_sellers_rewriter(seller)(last))
    if path and traits_of(seller).get("path_is_name"):
        model = dated = "/".join([*path, dated]).replace("_", "-").removeprefix(f"{seller}/")
    elif path:
        # A segment that names neither the seller nor the maker may be an upstream host.
        lab = lab_of(model) or ""
        silent = (seller, lab, *(LABS[lab].get("paths", ()) if lab else ()), *_NAMES["empty_paths"])
        dated = "/".join([*(part for part in path if part not in silent), dated])
    return Name(model, dated, region, latest)


def is_generic(name: str) -> bool:
    """Tell a label such as `auto` or `vision-large`, which any program might use, from a name."""
    return set(re.split(r"[-_:. /]+", name.lower())).issubset(_NAMES["generic_words"])


@lru_cache(maxsize=4096)
def _sellers_rewriter(seller: str) -> Callable[[str], str]:
    return rewriter(traits_of(seller).get("rewrites", ()))


@lru_cache(maxsize=1 << 16)
def _normalize(name: str) -> tuple[str, str, bool]:
    """Give a name without and with its date, and whether it ended in `-latest`."""
    name = _rewrite(name.replace("_", "-").replace(" ", "-"))
    if latest := _LATEST.fullmatch(name):
        return latest[1], latest[1], True
    date = _DATE.search(name)
    if not (date and (lab := lab_of(name)) and LABS[lab].get("dates_are_aliases")):
        return name, name, False
    stem = name[: date.start()]
    dated = f"{stem}-{('' if stem.startswith('claude') else '-').join(date.groups())}"
    return dated if dated in _NAMES["own_price"] else stem, dated, False
