"""Which lab made a model. A lab has the name of the seller that is its own API."""

import re
from functools import lru_cache

from ratecard.identity.sellers import traits_of
from ratecard.identity.tables import TABLES

LABS = TABLES["labs"]
_NAMES = list(LABS)
_FAMILY = re.compile("|".join(f"({lab['family']})(?![a-z])" for lab in LABS.values()))


@lru_cache(maxsize=1 << 16)
def lab_of(model: str) -> str | None:
    """Name the maker of a model, as `identify` names it. An unlisted family has none."""
    found = _FAMILY.match(model.rpartition("/")[2])
    return _NAMES[found.lastindex - 1] if found and found.lastindex else None


def is_resale(seller: str, model: str) -> bool:
    """Tell whether another made the model. `deepgram/base` is no resale, though not bare."""
    own = traits_of(seller).get("own_models")
    return row_id(seller, model) != model and not (own and re.fullmatch(own, model))


def maker_of(seller: str, model: str) -> str | None:
    """Name the maker of a model as one seller lists it."""
    return lab_of(model) or (None if is_resale(seller, model) else seller)


def row_id(seller: str, model: str) -> str:
    """Give a bare id where the model's name tells that the seller made it, else `seller/model`."""
    return model if "/" not in model and lab_of(model) == seller else f"{seller}/{model}"
