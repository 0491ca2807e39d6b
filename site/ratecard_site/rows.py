"""What both the table and a model's page say of a row, beyond its own fields."""

from ratecard.explanation import confirmations
from ratecard.price import Day, Json


def model_name(row_id: str) -> str:
    """Drop the seller and any upstream host, so that all offers of a model share one name."""
    return row_id.rpartition("/")[2]


def confirmed_on(row: Json, feed: Json) -> Day | None:
    if row["status"] != "confirmed":
        return None
    return max((day for _, day in confirmations(row, feed)), default=None)
