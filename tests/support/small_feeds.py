"""Small feeds for the client's tests. The rates are test inputs, not list prices."""

from datetime import UTC, datetime

from ratecard import PriceTable
from ratecard.feedfile.layout import dump_lines

TODAY = datetime.now(UTC).date().isoformat()


def rates(pair, **others):
    names = dict(zip(("input", "output"), pair.split("/"), strict=False)) if pair else {}
    return {**names, **{name: str(amount) for name, amount in others.items()}}


def variant(pair, *, tier=None, above_tokens=None, region=None, windows=None, **others):
    when = {"tier": tier, "above_tokens": above_tokens, "region": region, "windows": windows}
    return {**{k: v for k, v in when.items() if v}, "rates": rates(pair, **others)}


def row(row_id, base, *variants, seller=None, **fields):
    host, _, model = row_id.partition("/") if "/" in row_id else (None, None, row_id)
    return row_id, {
        "seller": host or seller,
        "model": model,
        "resale": bool(host),
        "rates": rates(base) if isinstance(base, str) else base,
        **({"variants": list(variants)} if variants else {}),
        "source": "litellm",
        "as_of": None,
        "first_seen": "2025-01-01",
        "status": "single",
        **fields,
    }


def source(kind, checked=TODAY, **fields):
    return {"kind": kind, "url": "", "license": "MIT", "checked": checked, "status": "ok", **fields}


def period(start, until, pair, *variants, basis="observed", **others):
    return {
        "from": start,
        **({"until": until} if until else {}),
        "basis": basis,
        "source": "litellm",
        "rates": rates(pair, **others),
        **({"variants": list(variants)} if variants else {}),
    }


def document(*rows, **header):
    return {
        "schema": "ratecard/1",
        "date": TODAY,
        "currency": "USD",
        "unit": "per million tokens",
        "sources": {"litellm": source("aggregator")},
        "rows": len(rows),
        **header,
        "models": dict(rows),
    }


def write(folder, feed, name="prices.json"):
    path = folder / name
    path.write_bytes(dump_lines(feed))
    return path


def table_of(folder, *rows, **header):
    return PriceTable.load(write(folder, document(*rows, **header)))


SONNET = rates("3/15", cache_read="0.3", cache_write="3.75", cache_write_1h=6)
OFF_PEAK = [{"days": [1, 2, 3, 4, 5], "hours": ["00:00-01:00", "10:00-24:00"]}]
ROWS = (
    row(
        "claude-sonnet-4-5",
        {**SONNET, "web_search_per_call": "0.01"},
        variant("1.5/7.5", tier="batch"),
        variant("6/22.5", above_tokens=200_000, cache_read="0.6", cache_write="7.5"),
        seller="anthropic",
        aliases=["claude-sonnet-4-5-20250929"],
    ),
    row("claude-sonnet-4-6", SONNET, seller="anthropic"),
    row("claude-opus-5", "5/25", seller="anthropic"),
    row(
        "bedrock/claude-sonnet-4-5",
        SONNET,
        variant("1.5/7.5", tier="batch"),
        variant("3.3/16.5", region="regional", cache_read="0.33"),
        variant("3.3/16.5", region="us"),
        variant("3.6/18", region="us-gov"),
        source="aws",
    ),
    row("bedrock/nova-pro", "0.8/3.2", variant("1/4", region="eu-west-1")),
    row("vertex/claude-sonnet-4-5", SONNET),
    row("openrouter/claude-sonnet-4-5", "3.6/18", variant("1.8/9", tier="batch")),
    row(
        "gpt-4o",
        rates("2.5/10", cache_read="1.25"),
        variant("1.25/5", tier="batch"),
        seller="openai",
        aliases=["gpt-4o-2024-08-06"],
    ),
    row("gpt-4o-2024-05-13", "5/15", seller="openai"),
    row("ft:gpt-4o", "3.75/15", seller="openai", aliases=["ft:gpt-4o-2024-08-06"]),
    row("azure/gpt-4o", "2.5/10", variant("2.75/11", region="eu")),
    row(
        "gpt-5",
        rates("1.25/10", cache_read="0.125", web_search_per_call="0.01"),
        variant("0.625/5", tier="flex"),
        variant("0.625/5", tier="batch", cache_read="0.0625"),
        variant("2.5/20", tier="priority"),
        seller="openai",
    ),
    row(
        "gpt-5.6-sol",
        rates("5/30", cache_read="0.5", cache_write="6.25"),
        variant("10/45", above_tokens=272_000),
        variant("2.5/15", tier="flex"),
        seller="openai",
    ),
    row("gpt-audio", rates("2.5/10", input_audio=32, output_audio=64), seller="openai"),
    row("text-embedding-3-small", "0.02", seller="openai", kind="embedding"),
    row("o3", "2/8", seller="openai"),
    row(
        "gemini-2.5-flash",
        rates("0.3/2.5", cache_read="0.03", reasoning="2.5", input_audio=1, cache_read_audio="0.1"),
        variant("0.15/1.25", tier="batch"),
        seller="google",
    ),
    row(
        "gemini-2.5-pro",
        rates("1.25/10", cache_read="0.125", cache_storage_per_mtok_hour="4.5"),
        variant("2.5/15", above_tokens=200_000, cache_read="0.25"),
        seller="google",
    ),
    row("gemini-3.8-flash", rates("1/4", cache_read="0.1"), seller="google"),
    row(
        "deepseek-v4-pro",
        rates("1.32/3.96", cache_read="0.044"),
        variant("0.66/1.98", windows=OFF_PEAK, cache_read="0.022"),
        seller="deepseek",
    ),
    row("sonar", rates("1/1", request_per_call="0.005"), seller="perplexity"),
    row("groq/llama-3.3-70b", "0.59/0.79"),
    row("together/llama-3.3-70b", "0.88/0.88"),
    row("groq/compound", "1/2"),
)
HISTORY = {
    "o3": [
        period("2025-04-16", "2025-06-10", "10/40"),
        period("2025-06-10", None, "2/8", basis="effective"),
    ],
    **{
        row_id: [
            {**period(None, None, "", *r.get("variants", ()), basis="undated"), "rates": r["rates"]}
        ]
        for row_id, r in ROWS
        if row_id != "o3"
    },
}
