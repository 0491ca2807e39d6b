"""The feed in the formats that other libraries read. docs/exports.md says what each one loses."""

from ratecard.model.row import FeedDocument
from ratecard.publish.exports import cendor, genai_prices, litellm
from ratecard.publish.exports.listings import listings


def export_files(feed: FeedDocument) -> dict[str, bytes]:
    """Give each export of a feed document, by its path in the published folder."""
    listed = listings(feed["models"])
    return {
        "compat/cendor.json": cendor.export(feed, listed),
        "compat/litellm.json": litellm.export(feed, listed),
        "compat/genai-prices.json": genai_prices.export(feed, listed),
    }
