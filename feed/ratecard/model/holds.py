"""Reading what waits for review in a feed."""

from ratecard.model.row import Dissent, FeedDocument, Hold, Row


def holds_in(feed: FeedDocument) -> dict[str, Hold]:
    """Give the holds of published and withheld rows alike, by id."""
    held = {name: row["held"] for name, row in feed.get("models", {}).items() if "held" in row}
    return held | feed.get("withheld", {})


def is_open(dissent: Dissent) -> bool:
    return "outdated" not in dissent and "settled" not in dissent


def open_dissent(row: Row) -> list[Dissent]:
    return [dissent for dissent in row.get("dissent", ()) if is_open(dissent)]
