"""`ratecard history`: a model's past prices."""

from collections.abc import Iterator
from typing import cast

import typer

from ratecard.cli.console import fail, out, print_json
from ratecard.cli.feed_option import FeedOption, JsonOption, ModelArgument, SellerOption, open_table
from ratecard.cli.tables import print_notes, print_table
from ratecard.drift.rate_changes import changes_text, rate_changes, repair_moves, repriced
from ratecard.model.facts import FactRow
from ratecard.model.row import Period
from ratecard.model.times import today
from ratecard.text import printable
from ratecard.wording import changes as words
from ratecard.wording.evidence import PERIOD_BASES
from ratecard.wording.facts import shutdown_text
from ratecard.wording.prices import brief_price

app = typer.Typer()

_RATES_SHOWN = 3


@app.command()
def history(
    model: ModelArgument,
    seller: SellerOption = None,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each period of a model's price, oldest first."""
    with open_table(feed) as table:
        row_id = table.resolve(model, seller=seller)
        per_token, per_unit = table.periods(row_id), table.feed.units.periods(row_id)
        row = table.rows.get(row_id) or table.unit_rows[row_id]
        facts = cast(FactRow, table.fact_rows.get(row_id, {}))
    if not (per_token or per_unit):
        file = "history.json" if row_id in table.rows else "unit-history.json"
        fail(f"this feed has no history for {row_id}; {file} belongs beside it")
    if as_json:
        both = {"unit_periods": per_unit} if per_token and per_unit else {}
        return print_json({"id": row_id, "periods": per_token or per_unit, **both})
    _print_periods(f"{row_id}, in USD per million tokens", "in/out", per_token)
    _print_periods(f"{row_id}, in USD by the unit", "price", per_unit)
    notes = list(_notes(per_token + per_unit))
    if retired_on := row.get("retired_on"):
        notes.append(f"retired on {retired_on}")
    if "shutdown_on" in facts:
        notes.append(f"{row_id} {shutdown_text(facts, today())}")
    return print_notes(notes)


def _print_periods(title: str, heading: str, periods: list[Period]) -> None:
    if not periods:
        return
    rows = [
        (
            period["from"] or "-",
            period.get("until", "-"),
            brief_price(period),
            period["basis"],
            period.get("source", ""),
            _change(before, period) if before else "",
        )
        for before, period in zip([None, *periods], periods, strict=False)
    ]
    out.print(printable(f"{title}; `until` is the next period's first day"))
    print_table(("from", "until", heading, "basis", "source", "change"), rows, right=range(0))


def _change(before: Period, period: Period) -> str:
    """Say who moved the price, and which rates where the brief price does not show it."""
    changes, changed = rate_changes(before, period), period.get("changed")
    parts = []
    if any(map(repriced, changes)):
        parts.append(words.change_text(changed))
        if changed and "old_price_seen" in changed:
            parts[0] += f", {words.change_days(changed, period['from'])}"
    if brief_price(before) == brief_price(period):
        parts.append(changes_text(changes, _RATES_SHOWN))
    return "; ".join(parts)


def _notes(periods: list[Period]) -> Iterator[str]:
    for period in periods:
        if reason := words.reason_text(period.get("changed")):
            yield f"stated reason for the change of {period['from']}: {reason}"
        for repair in period.get("repairs", ()):
            yield (
                f"{words.repair_days(repair)}, earlier feeds differed: "
                f"{changes_text(repair_moves(repair, period), _RATES_SHOWN)}; "
                f"repaired on {repair['on']}, as {words.repair_cause(repair)}"
            )
    used = {period["basis"] for period in periods}
    yield from (f"{basis}: {text}" for basis, text in PERIOD_BASES.items() if basis in used)
