"""The calculator's totals and refusals against those of `ratecard cache plan`."""

from datetime import UTC, datetime

import pytest

from ratecard import PriceTable, UnknownRate, plan_cache
from ratecard.model.money import plain

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.errors.StalePriceTableWarning")

# As in a plan with no pace, the first call writes the prefix and all the others read it.
WORKLOADS = [
    {"prefix": prefix, "input": fresh, "output": output, "calls": calls, "reads": calls}
    for prefix, fresh, output, calls in (
        (20_001, 503, 757, 1001),
        (2000, 0, 11, 5),  # under some minimums
        (199_000, 1000, 0, 7),  # exactly at a common threshold
        (300_007, 1, 1, 3),
    )
]
PRICE_IN_THE_BROWSER = """async (cases) => {
  const { PLANS, pricePlan } = await import("./assets/js/calculator/plans.js");
  const { findOffer, tableOf } = await import("./assets/js/shared/offers.js");
  const totals = {};
  for (const [id, options] of Object.entries(cases)) {
    const offer = await findOffer(id);
    const table = await tableOf(offer);
    totals[id] = options.map(([workload, batch, cached, lifetime]) => {
      const plan = PLANS[2 * batch + cached];
      return pricePlan(table, offer, { ...workload, lifetime }, plan).total?.toFixed() ?? null;
    });
  }
  return totals;
}"""


def options_of(table, row_id):
    for workload in WORKLOADS:
        counts = {name: workload[name] for name in ("prefix", "calls", "output")}
        try:
            plan = plan_cache(row_id, **counts, fresh=workload["input"], table=table)
        except UnknownRate:
            yield (workload, False, False, None), None
            continue
        for one in plan.options:
            case = (workload, one.batch, one.name not in ("no cache", "batch"), one.lifetime)
            yield case, None if one.problem else plain(one.total)


def test_on_the_real_feed(visit, real_site, public):
    """Every lab's row, and a host's row for each shape of price."""
    table, shapes = PriceTable.load(public / "prices.json"), {}
    for row_id, row in table.rows.items():
        holders = (row, *row.get("variants", ()))
        shape = tuple((h.get("tier"), h.get("above_tokens"), *h["rates"]) for h in holders)
        shapes[shape if row["resale"] else row_id] = row_id
    planned = {row_id: list(options_of(table, row_id)) for row_id in shapes.values()}
    cases = {row_id: [case for case, _ in options] for row_id, options in planned.items()}
    page = visit("sources.html", at=real_site, today=datetime.now(UTC).date())
    calculated = page.evaluate(PRICE_IN_THE_BROWSER, cases)
    differing = [
        (row_id, case, expected, total)
        for row_id, options in planned.items()
        for (case, expected), total in zip(options, calculated[row_id], strict=True)
        if total != expected
    ]
    assert not differing, f"{len(differing)} differ, such as {differing[:3]}"
