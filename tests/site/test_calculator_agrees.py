"""The calculator's totals, refusals and derived rates against the Python client's."""

from decimal import Decimal
from itertools import product

import pytest

from ratecard import PriceTable, Usage
from ratecard.errors import UnknownRate, UnknownTier
from ratecard.feeds.layout import dump_lines
from ratecard.model.money import plain
from support import site_feed
from support.browser import served_site
from support.site_feed import rates

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.errors.StalePriceTableWarning")

FIELDS = ("prefix", "input", "output", "calls", "reads", "lifetime")
WORKLOADS = [
    dict(zip(FIELDS, values, strict=True))
    for values in (
        (20_001, 503, 757, 1001, 9, ""),
        (199_000, 1000, 0, 7, 2, "1h"),  # exactly at a common threshold
        (300_007, 0, 11, 5, 1, ""),
        (200_000, 1, 1, 3, 0, "12h"),
    )
]
PRICE_IN_THE_BROWSER = """async ([ids, workloads]) => {
  const { PLANS, pricePlan } = await import("./assets/js/calculator/plans.js");
  const { findOffer } = await import("./assets/js/shared/offers.js");
  const terms = await (await fetch("site-data/terms.json")).json();
  const offers = await Promise.all(ids.map(async (id) => (await findOffer(id)).offer));
  const price = (offer, workload, plan) => {
    const { total, lines } = pricePlan(offer.row, terms[offer.terms], workload, plan);
    if (!total) return "refused";
    const derived = lines.filter((line) => line.derived).map((line) => line.name);
    return [total.toFixed(), ...derived.sort()].join(" ");
  };
  return offers.map((offer) =>
    workloads.flatMap((workload) => PLANS.map((plan) => price(offer, workload, plan))).join(","));
}"""


def calls_of(workload, cached):
    prefix, fresh, output, calls, reads, lifetime = workload.values()
    if not cached:
        return [(calls, Usage(prefix + fresh, output))]
    writes = len(range(0, calls, reads + 1))
    longer = {f"cache_write_{lifetime}_tokens": prefix} if lifetime else {}
    return [
        (writes, Usage(fresh, output, cache_write_tokens=prefix, **longer)),
        (calls - writes, Usage(prefix + fresh, output, cache_read_tokens=prefix)),
    ]


def price_in_python(table, row_id, workload, tier, cached):
    total, derived = Decimal(0), set()
    try:
        for times, usage in calls_of(workload, cached):
            if times:
                cost = table.cost(row_id, usage, tier=tier)
                assert cost.row_id == row_id
                total += times * cost.total
                derived |= {line.name for line in cost.lines} & cost.quote.derived.keys()
    except (UnknownRate, UnknownTier):
        return "refused"
    return " ".join([plain(total), *sorted(derived)])


def assert_agreement(page, table, ids):
    ours = page.evaluate(PRICE_IN_THE_BROWSER, [ids, WORKLOADS])
    plans = list(product(WORKLOADS, (None, "batch"), (False, True)))
    for row_id, results in zip(ids, ours, strict=True):
        theirs = [price_in_python(table, row_id, *plan) for plan in plans]
        assert results.split(",") == theirs, row_id
    assert all(any(word in results for results in ours) for word in ("refused", "cache_read"))


def test_on_the_real_feed(visit, real_site):
    """Every lab's row, and a row for each seller and shape of price."""
    feed, _ = site_feed.bundled()
    shapes = {}
    for row_id, row in feed["models"].items():
        holders = (row, *row.get("variants", ()))
        shape = [(h.get("tier"), h.get("above_tokens"), *h["rates"]) for h in holders]
        shapes[(row["seller"], *shape) if row["resale"] else row_id] = row_id
    assert_agreement(visit("sources.html", at=real_site), PriceTable(), list(shapes.values()))


def test_on_every_mix_of_stated_and_missing_rates(visit, tmp_path):
    feed, history = site_feed.small()
    template = feed["models"]["cheap/gratis"]
    long = {"above_tokens": 200_000}
    mixes = product(
        [
            ("anthropic", "claude-x"),
            ("openai", "gpt-6-x"),
            ("openai", "gpt-4-x"),
            ("google", "gemini-2.5-x"),
            ("bedrock", "claude-x"),
            ("cheap", "x"),
        ],
        [rates("3", "7"), rates("3", "7", "0.7", "4.1"), rates("0", "0", "0.1"), rates("3")],
        [None, rates("1", "2"), rates("1.1", "2", "0.3"), {"cache_read": "0.2"}],
        [None, rates("7", "11"), {"cache_write": "9", "output": "13"}],
        [
            None,
            {"tier": "batch", **long, "rates": rates("2.9")},
            {"region": "eu", "tier": "batch", "rates": rates("5", "6")},
            {"region": "us", "tier": "batch", "rates": rates("1.3", "1.7")},
            {"region": "us", **long, "rates": rates("19", "23")},
            {"windows": [{"days": [1], "hours": ["00:00-24:00"]}], "rates": rates("1", "1")},
        ],
    )
    feed["models"] = {}
    for number, ((seller, stem), base, batch, above, extra) in enumerate(mixes):
        variants = [batch and {"tier": "batch", "rates": batch}, above and {**long, "rates": above}]
        model, resale = f"{stem}{number}", seller in ("bedrock", "cheap")
        feed["models"][f"{seller}/{model}" if resale else model] = template | {
            "seller": seller,
            "model": model,
            "resale": resale,
            "rates": base,
            **({"base_region": "us"} if extra and extra.get("region") == "us" else {}),
            "variants": [variant for variant in (*variants, extra) if variant],
        }
    feed["rows"] = len(feed["models"])
    (tmp_path / "mixes.json").write_bytes(dump_lines(feed))
    table = PriceTable.load(tmp_path / "mixes.json")
    with served_site(feed, history, tmp_path / "site") as at:
        assert_agreement(visit("sources.html", at=at), table, list(feed["models"]))
