"""JSON that has one meaning, whatever its layout and whoever reads it."""

import hashlib
import json
from itertools import pairwise
from typing import Any

from ratecard.price import Json


def content_hash(content: Json) -> str:
    """Hash the content and not the bytes. Stored pins and receipts depend on this spelling."""
    spelled = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(spelled.encode("ascii")).hexdigest()


def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """An `object_pairs_hook`. Readers differ on which of two equal keys counts."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = sorted(name for name, _ in pairs)
        raise ValueError(f"{next(a for a, b in pairwise(names) if a == b)!r} stands twice")
    return fields
