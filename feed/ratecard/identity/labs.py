"""Which lab made a model. A lab has the name of the seller that is its own API."""

import re
from functools import lru_cache

from ratecard.identity.tables import TABLES

LABS = TABLES["labs"]
_NAMES = list(LABS)
_FAMILY = re.compile("|".join(f"({lab['family']})(?![a-z])" for lab in LABS.values()))


@lru_cache(maxsize=1 << 16)
def lab_of(model: str) -> str | None:
    """Name the maker of a model, as `identify` names it. An unlisted family has none."""
    found = _FAMILY.match(model.rpartition("/")[2])
    return _NAMES[found.lastindex - 1] if found and found.lastindex else None


def row_id(seller: str, model: str) -> str:
    """Give a bare id to a lab's own offer, and a namespaced one to every other."""
    return model if "/" not in model and lab_of(model) == seller else f"{seller}/{model}"
