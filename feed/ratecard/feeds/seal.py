"""The hash that shows a pinned feed to be unedited."""

from collections.abc import Mapping
from typing import Any

from ratecard.canonical import content_hash
from ratecard.errors import FeedError
from ratecard.price import Json


def seal(document: Mapping[str, Any]) -> Json:
    """Give the document with `sha256`, a hash of its other fields that no layout changes."""
    content = {name: value for name, value in document.items() if name != "sha256"}
    return {**content, "sha256": content_hash(content)}


def check_seal(document: Json, origin: str) -> None:
    sealed = "sha256" in document or "pin" in document
    if sealed and document.get("sha256") != seal(document)["sha256"]:
        state = "does not match its content" if "sha256" in document else "is missing"
        raise FeedError(
            f"{origin} was edited: its sha256 {state}. Restore the file or pin it again, "
            "and set a price of your own with register_model_price"
        )
