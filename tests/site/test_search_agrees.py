"""What the site makes of an id, against the Python client, on the real feed."""

import pytest

from ratecard import PriceTable, UnknownModel
from ratecard.identity.sellers import is_established

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.errors.StalePriceTableWarning")

FIND_IN_THE_BROWSER = """async (names) => {
  const { loadSearch, soldBy } = await import("./assets/js/shared/index.js");
  const search = await loadSearch();
  return names.map((name) => search.named(name)?.entry).map((one) =>
    one ? [one.rowId ?? one.id, one.shutdownOn ?? null, soldBy("*established", one)] : null);
}"""


def answer(table, rows, name):
    try:
        facts = table.facts(name)
    except UnknownModel:
        return None
    day = facts.shutdown_on and facts.shutdown_on.isoformat()
    return [facts.row_id, day, is_established(rows[facts.row_id])]


def test_every_alias_leads_to_the_clients_row_and_shutdown_date(visit, real_site, public):
    table = PriceTable.load(public / "prices.json")
    rows = {**table.feed.unit_rows, **table.rows}
    names = sorted(
        {
            name
            for row in filter(is_established, rows.values())
            for alias in (row["model"], *row.get("aliases", ()))
            for name in (alias, f"{row['seller']}/{alias}")
        }
    )
    found = visit("sources.html", at=real_site).evaluate(FIND_IN_THE_BROWSER, names)
    differing = [
        (name, shown, expected)
        for name, shown in zip(names, found, strict=True)
        if shown != (expected := answer(table, rows, name))
    ]
    assert not differing, f"{len(differing)} differ, such as {differing[:5]}"
