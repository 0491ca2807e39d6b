"""`ratecard history`: a model's past prices."""

import typer

from ratecard.billing.explain import price_text
from ratecard.cli.console import fail, out, print_json
from ratecard.cli.feed_option import FeedOption, JsonOption, ModelArgument, SellerOption, open_table
from ratecard.cli.tables import print_notes, print_table
from ratecard.model.price import BASE, Price, pair_text, price_from_json
from ratecard.model.row import Period
from ratecard.text import printable

app = typer.Typer()

_BASES = {
    "effective": "a source dates the change",
    "observed": "the day it was first seen; the change may be older",
    "undated": "a source's price before its first date",
}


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
        periods = table.periods(row_id)
    if not periods:
        fail(f"this feed has no history for {row_id}; history.json belongs beside it")
    if as_json:
        return print_json({"id": row_id, "periods": periods})
    prices = [price_from_json(period) for period in periods]
    rows = [
        (
            period["from"] or "-",
            period.get("until", "-"),
            pair_text(price[BASE]),
            period["basis"],
            period.get("source", ""),
            _change(period, before, price),
        )
        for period, before, price in zip(periods, [None, *prices], prices, strict=False)
    ]
    out.print(
        printable(f"{row_id}, in USD per million tokens; `until` is the next period's first day")
    )
    print_table(("from", "until", "in/out", "basis", "source", "change"), rows, right=range(0))
    used = {period["basis"] for period in periods}
    notes = [f"{basis}: {meaning}" for basis, meaning in _BASES.items() if basis in used]
    if retired_on := table.rows[row_id].get("retired_on"):
        notes.append(f"retired on {retired_on}")
    return print_notes(notes)


def _change(period: Period, before: Price | None, price: Price) -> str:
    """Say who moved the price, and which rates where input and output do not show it."""
    cause = {"seller": "by the seller", "correction": "our correction"}.get(
        period.get("change", "")
    )
    if before is None or pair_text(before[BASE]) != pair_text(price[BASE]):
        return cause or ""
    moved = {
        when: {name: rate for name, rate in rates.items() if before.get(when, {}).get(name) != rate}
        for when, rates in price.items()
    }
    dropped = [str(when) for when in before if when not in price]
    said = (price_text(moved), dropped and f"no longer listed: {'; '.join(dropped)}")
    return "; ".join(str(part) for part in said if part) or "a rate is no longer listed"
