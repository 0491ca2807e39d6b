"""Eden AI's own catalog: a gateway's prices at each host, under LiteLLM's field names."""

from collections.abc import Iterator

from ratecard.model.observation import Finding
from ratecard_sources.common.listed_facts import flags, stated
from ratecard_sources.common.litellm_fields import token_price, unread_prices
from ratecard_sources.common.model_list import Fields, catalog, discount_of, listed, pricing_of

_SELLER = "edenai"


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    pricing = pricing_of(row)  # after the discount; `list_pricing` is before it
    unread = unread_prices(name for name in pricing if pricing[name])
    discounted = bool(discount_of(row)) or row.get("list_pricing") not in (None, {}, pricing)
    yield from listed(_SELLER, model, token_price(pricing), unread, discounted=discounted)


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    capabilities = flags(
        row.get("capabilities"),
        tools="supports_function_calling",
        reasoning="supports_reasoning",
        structured_output="supports_response_schema",
        caching="supports_prompt_caching",
        web_search="supports_web_search",
    )
    yield from stated(
        _SELLER,
        model,
        context=row.get("context_length"),
        modalities=row.get("capabilities"),
        # It writes false for what it does not know, too.
        capabilities={name: has for name, has in capabilities.items() if has},
    )


SOURCE = catalog(
    _SELLER,
    "https://api.edenai.run/v3/models",
    _read_price,
    _read_facts,
    known=("list_pricing", "discount"),
)
