"""The feed in the formats that other libraries read. docs/exports.md says what each one loses."""

from ratecard.price import Json
from ratecard.publish.compat import cendor, genai_prices, litellm
from ratecard.publish.compat.listings import listings


def compat_files(feed: Json) -> dict[str, bytes]:
    """Give each export of a feed document, by its path in the published folder."""
    listed = listings(feed["models"])
    return {
        "compat/cendor.json": cendor.export(feed, listed),
        "compat/litellm.json": litellm.export(feed, listed),
        "compat/genai-prices.json": genai_prices.export(feed, listed),
    }
