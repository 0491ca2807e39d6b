"""Venice's own catalog: USD per million tokens, beside the same in its own coin, `diem`."""

from collections.abc import Iterator

from pydantic import BaseModel, PositiveInt

from ratecard.model.observation import Finding, ModelKind, Skipped
from ratecard.model.price import BASE, Rates, When
from ratecard_sources.common.json_rows import Amount, rates_of, threshold
from ratecard_sources.common.listed_facts import at, flags, stated
from ratecard_sources.common.model_list import Fields, catalog, listed, others_in

_SELLER = "venice"
_KINDS: dict[str, ModelKind] = {"text": "chat", "embedding": "embedding"}
_RATES = {
    "input": "input",
    "output": "output",
    "cache_input": "cache_read",
    "cache_write": "cache_write",
}


class _Money(BaseModel):
    usd: Amount


class _Prices(BaseModel, extra="allow"):
    input: _Money | None = None
    output: _Money | None = None
    cache_input: _Money | None = None
    cache_write: _Money | None = None

    def rates(self) -> Rates:
        return rates_of(
            {name: money.usd for name, money in self if name in _RATES and money}, _RATES
        )


class _Extended(_Prices):
    context_token_threshold: PositiveInt


class _Pricing(_Prices):
    extended: _Extended | None = None


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    kind = _KINDS.get(str(row.get("type")))
    if not kind:
        yield Skipped(model, "neither a text nor an embedding model")
        return
    pricing = _Pricing.model_validate(at(row, "model_spec", "pricing") or {})
    price, unread = {BASE: pricing.rates()}, others_in(pricing.model_extra or {})
    if long := pricing.extended:
        price[When(above_tokens=threshold(long.context_token_threshold))] = long.rates()
        unread += others_in(long.model_extra or {})
    if kind == "embedding":
        price[BASE].pop("output", None)  # listed, though an embedding has no output tokens
    yield from listed(_SELLER, model, price, unread, kind=kind)


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    spec = row.get("model_spec")
    yield from stated(
        _SELLER,
        model,
        context=at(spec, "availableContextTokens"),
        max_output=at(spec, "maxCompletionTokens"),
        capabilities=flags(
            at(spec, "capabilities"),
            tools="supportsFunctionCalling",
            reasoning="supportsReasoning",
            structured_output="supportsResponseSchema",
            web_search="supportsWebSearch",
        ),
        shutdown=at(spec, "deprecation", "removesAt"),
    )


SOURCE = catalog(_SELLER, "https://api.venice.ai/api/v1/models?type=all", _read_price, _read_facts)
