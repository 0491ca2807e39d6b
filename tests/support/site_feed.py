"""Feeds for the site's tests: a small made-up one with a row of each sort, and the bundled one."""

from ratecard import PriceTable
from ratecard.feedfile.feed import Feed

DATE = "2026-03-10"
HTML = "<img src=x onerror=alert(1)>\"'<b>&amp;"
SCRIPT = "</script><script>alert(2)</script>"
HOSTILE_ID = f"odd/{HTML}"
REPAIR = {
    "from": "2025-06-01",
    "until": "2025-07-01",
    "on": "2025-07-01",
    "cause": "taken-back",
    "source": "lister",
    "was": {"rates": {"input": "1.5", "output": "6"}},
}
FACTS = {
    "claude-opus-4-7": {
        "context_tokens": 1_000_000,
        "cache_min_tokens": 4096,
        "capabilities": {"tools": True},
        "source": "lister",
    },
    "bedrock/claude-opus-4-7": {"context_tokens": 1_000_000, "max_input_tokens": 32_768},
    "gpt-4o": {"shutdown_on": "2026-04-01", "successor": "gpt-4o-mini", "max_output_tokens": 16384},
    "gpt-4o-2024-08-06": {"shutdown_on": "2026-01-15"},
    "o1": {"shutdown_on": "2025-10-27", "successor": "o3"},
    "o3": {"shutdown_on": "2026-02-01", "successor": "gpt-4o-mini", "routed_to": "gpt-4o-mini"},
    "tts-1": {"shutdown_on": "2026-12-01", "shutdown_seen": "2026-03-05"},
    "qwen-x01": {"released_on": "2026-01-01"},
    "qwen-x02": {"released_on": "2026-02-01"},
}
CAPTURE = {"day": "2026-03-02", "sha256": "ab" * 32, "url": "https://kept.example/page.md"}
EARLIER_CAPTURE = {"day": "2026-02-15", "sha256": "de" * 32, "url": "https://kept.example/old.json"}
# A row, the day on which its price changed, the price before, and what is known of the change.
CHANGES = (
    ("claude-opus-4-7", "2026-02-01", ("20", "100"), "seller", "effective-date"),
    (HOSTILE_ID, "2026-02-15", ("0.5", "2"), "reported", "one-source"),
    ("o3", "2026-02-01", ("2", "8"), "correction", "other-source"),
)


def bundled():
    return PriceTable().feed


def rates(*amounts, **others):
    names = ("input", "output", "cache_read", "cache_write", "cache_write_1h")
    return {**dict(zip(names, amounts, strict=False)), **others}


def _row(seller, model, prices, lab=None, **fields):
    return {
        "seller": seller,
        **({"lab": lab} if lab else {}),
        "model": model,
        "resale": seller != lab,
        "rates": prices,
        "source": "lister",
        "as_of": None,
        "first_seen": "2025-06-01",
        "status": "single",
        "rule": "only-source",
        **fields,
    }


def _source(kind, checked, **fields):
    url = "https://prices.example/list"
    return {
        "kind": kind,
        "url": url,
        "license": "MIT",
        "checked": checked,
        "status": "ok",
        **fields,
    }


def _rows():
    opus = rates("15", "75", "1.5", "18.75", "30")
    hold = {"gate": "jump", "reason": HTML, "source": "lister", "since": "2026-03-01"}
    hold |= {"proposed": {"rates": rates("9", "18")}, "releases": "2026-03-08"}
    yield _row(
        "anthropic",
        "claude-opus-4-7",
        {**opus, "web_search_per_call": "0.01"},
        "anthropic",
        aliases=["claude-opus-4-7-20260101"],
        variants=[
            {"tier": "batch", "rates": rates("7.5", "37.5"), "filled_from": {"other": ["input"]}},
            {"above_tokens": 200000, "rates": rates("30", "112.5")},
        ],
        status="confirmed",
        source="vendor-page",
        agreed_by=["lister"],
        dissent=[{"source": "other", "rates": rates("20", "100"), "outdated": True}],
        as_of="2026-02-01",
        as_of_basis="effective",
        keys={"lister": "anthropic/opus", "vendor-page": "Opus 4.7"},
    )
    batch = [{"tier": "batch", "rates": rates("8.25", "41.25")}]
    batch.append({"region": "us", "rates": rates("18.15", "82.5")})
    yield _row("bedrock", "claude-opus-4-7", rates("16.5", "75"), "anthropic", variants=batch)
    yield _row("cheap", "claude-opus-4-7", rates("12", "60"), "anthropic")
    yield _row(
        "openai",
        "gpt-4o",
        rates("2.5", "10", "1.25"),
        "openai",
        aliases=["gpt-4o-2024-08-06", "gpt-4o-2024-11-20"],
        status="disputed",
        dissent=[{"source": "other", "rates": rates("5", "15")}],
        scheduled=[{"from": "2026-06-01", "source": "lister", "rates": rates("2", "8")}],
    )
    yield _row(
        "openai",
        "gpt-4o-mini",
        rates("0.15", "0.6"),
        "openai",
        status="corroborated",
        as_of="2025-06-01",
        as_of_basis="observed",
        seller_agreed={"source": "vendor-page", "on": "2025-12-01"},
        cites="https://seller.example/pricing",
        variants=[
            {"region": region, "rates": rates(amount)}
            for region, amount in (("apac", "0.18"), ("eu", "0.165"), ("us", "0.165"))
        ],
        dissent=[
            {
                "source": "other",
                "rates": rates("0.075"),
                "settled": True,
                "note": "gives the batch price",
            }
        ],
    )
    yield _row("openai", "text-embedding-3-small", rates("0.02"), "openai", kind="embedding")
    yield _row(
        "openai", "gpt-3", rates("20", "20"), "openai", status="retired", retired_on="2026-02-20"
    )
    yield _row("cheap", "gratis", rates("0", "0"))
    yield _row(
        "cheap", "tiny", rates("0.0000000123456", "0.0833333333333", request_per_call="0.005")
    )
    yield _row(
        "odd",
        HTML,
        rates("1", "2"),
        aliases=[HTML],
        status="held",
        seen=EARLIER_CAPTURE["day"],
        held=hold,
        keys={"lister": HTML},
        agreed_by=["broken"],
        correction={"reason": HTML, "evidence": "javascript:alert(3)"},
    )
    yield from _other_kinds()
    for number in range(60):
        yield _row("alibaba", f"qwen-x{number:02}", rates("1", "3"), "alibaba")


def _other_kinds():
    yield _row("openai", "o1", rates("15", "60"), "openai")
    yield _row("openai", "o3", rates("0.15", "0.6"), "openai")
    yield _row("openrouter", "o1", rates("15", "60"), "openai")
    yield _row("openrouter", "hy3", rates("0", "0"))
    yield _row(
        "google", "gemini-image", rates("0.5", "3", output_image="60"), "google", kind="image"
    )
    heard = rates("2.5", "10", input_audio="6")
    yield _row("google", "gemini-transcribe", heard, "google", kind="audio")
    yield _row(
        "google",
        "gemini-lite",
        rates("0.3", "2.5"),
        "google",
        variants=[{"tier": "batch", "rates": rates("0.15")}],
        status="disputed",
        agreed_by=["other"],
        dissent=[{"source": "other", "variants": [{"tier": "batch", "rates": rates("0.2")}]}],
    )
    for seller, amount in (("groq", "0.6"), ("together", "0.3"), ("cheap", "0.1")):
        yield _row(seller, "open-120b", rates(amount, "1"))
    for number in range(10):
        for model in ("qwen-x01", "qwen-x02"):
            yield _row(f"host{number}", model, rates("1", "3"), "alibaba")


def small(**header):
    models = {
        f"{row['seller']}/{row['model']}" if row["resale"] else row["model"]: row for row in _rows()
    }
    feed = {
        "schema": "ratecard/1",
        "date": DATE,
        "currency": "USD",
        "unit": "per million tokens",
        "rows": len(models),
        "sources": {
            "lister": _source(
                "aggregator", DATE, rows=1234, capture={"day": DATE, "sha256": "c" * 64}
            ),
            "other": _source("aggregator", "2025-11-01", rows=7),
            "vendor-page": _source("page", "2026-03-02", rows=1, capture=CAPTURE),
            "broken": _source("catalog", None, status="failed", error=SCRIPT, url="javascript:0"),
        },
        "withheld": {
            "cheap/too-cheap": {
                "gate": "implausible",
                "reason": HTML,
                "source": "lister",
                "since": "2026-03-01",
            }
        },
        **header,
    }
    periods = {
        name: [
            {"from": row["first_seen"], "basis": "observed", "source": "lister"}
            | {field: row[field] for field in ("rates", "variants") if field in row}
        ]
        for name, row in models.items()
    }
    for name, day, before, cause, evidence in CHANGES:
        changed = {"cause": cause, "evidence": evidence, "sources": ["other"], "on": day}
        changed |= {"reason": "a new list"} if cause == "seller" else {}
        periods[name][0] |= {"from": day, "basis": "effective", "changed": changed}
        old = {"from": None, "until": day, "basis": "undated", "source": "lister"}
        old["rates"] = rates(*before)
        periods[name].insert(0, old)
    periods["gpt-4o-mini"][0]["repairs"] = [REPAIR]
    units = {
        name: _row("openai", name, {unit: amount}, "openai", kind="audio")
        for name, unit, amount in (
            ("tts-1", "per_million_characters", "15"),
            ("tts-1-hd", "per_million_characters", "30"),
            ("whisper-1", "per_audio_hour", "0.36"),
        )
    }
    due = {"from": "2026-06-01", "source": "lister", "rates": {"per_audio_hour": "0.18"}}
    units["whisper-1"]["scheduled"] = [due]
    companions = {"history": periods, "unit_prices": units, "facts": FACTS}
    return Feed(feed, models, lambda key: {"models": companions[key]} if key in companions else {})
