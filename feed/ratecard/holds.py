"""Reading what waits for review in a feed."""

from ratecard.price import Json

TURNED_FREE = "paid-turned-free"


def holds_in(feed: Json) -> dict[str, Json]:
    """Give the holds of published and withheld rows alike, by id."""
    held = {name: row["held"] for name, row in feed.get("models", {}).items() if "held" in row}
    return held | dict(feed.get("withheld", {}))


def releasable(hold: Json) -> bool:
    """Tell whether there is a price for `ratecard accept` to publish."""
    return "proposal" in hold or hold["gate"] == TURNED_FREE


def is_open(dissent: Json) -> bool:
    return "outdated" not in dissent and "settled" not in dissent


def open_dissent(row: Json) -> list[Json]:
    return [dissent for dissent in row.get("dissent", ()) if is_open(dissent)]
