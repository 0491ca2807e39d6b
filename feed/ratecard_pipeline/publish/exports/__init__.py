"""The feed in the formats that other libraries read. docs/exports.md says what each one loses."""

from ratecard.billing.effective import EffectivePrices
from ratecard_pipeline.publish.exports import cendor, genai_prices, litellm
from ratecard_pipeline.publish.exports.listings import listings


def export_files(prices: EffectivePrices, litellm_map: bytes = b"") -> dict[str, bytes]:
    """Give each export, by its path in the published folder."""
    feed, listed = prices.feed, listings(prices)
    files = {
        "compat/cendor.json": cendor.export(feed, listed),
        "compat/genai-prices.json": genai_prices.export(feed, listed),
    }
    # The map is also LiteLLM's table of routes, so our prices alone would break it.
    if litellm_map:
        files["compat/litellm.json"] = litellm.export(feed, listed, litellm_map)
    return files
