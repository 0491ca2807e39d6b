"""The hash that shows a pin or a receipt to be unedited, whatever its layout."""

import hashlib
import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ratecard.errors import FeedError
from ratecard.model.price import Json


def content_hash(content: Json) -> str:
    """Hash the content and not the bytes. Stored pins and receipts depend on this exact form."""
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode("ascii")).hexdigest()


def with_checksum(document: Mapping[str, Any]) -> Json:
    """Give the document with `sha256`, a hash of its other fields."""
    content = {name: value for name, value in document.items() if name != "sha256"}
    return {**content, "sha256": content_hash(content)}


def verify_checksum(document: Mapping[str, Any], origin: str) -> None:
    expected = "sha256" in document or "pin" in document
    if expected and document.get("sha256") != with_checksum(document)["sha256"]:
        state = "does not match its content" if "sha256" in document else "is missing"
        raise FeedError(
            f"{origin} was edited: its sha256 {state}. Restore the file or pin it again, "
            "and set a price of your own with register_model_price"
        )


def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """An `object_pairs_hook`. Readers differ on which of two equal keys counts."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = sorted(name for name, _ in pairs)
        raise ValueError(f"{next(a for a, b in pairwise(names) if a == b)!r} stands twice")
    return fields
