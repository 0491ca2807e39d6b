"""Which of a row's prices was in force on a day, and what is uncertain about that."""

from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.derive import Moved
from ratecard.billing.quote import EXACT, Agreed, Provenance
from ratecard.errors import UnknownRate
from ratecard.feedfile.feed import Feed
from ratecard.model.money import ONE, plain, scaled
from ratecard.model.note import Note
from ratecard.model.price import BASE, Price, price_from_json
from ratecard.model.rates import FEES, RATES
from ratecard.model.row import Day, Header, Period, Row, Scheduled


class InForce(NamedTuple):
    period: Period | None = None  # None for the row's present price
    assumptions: tuple[Note, ...] = ()
    remarks: tuple[Note, ...] = ()
    due: Scheduled | None = None  # an announced price whose day has come


def in_force(feed: Feed, row_id: str, row: Row, day: Day) -> InForce:
    if day >= feed.header["date"]:
        come = (due for due in row.get("scheduled", ()) if due["from"] <= day)
        if not (due := max(come, key=lambda due: due["from"], default=None)):
            return InForce()
        text = f"this is the price that {due['source']} announced for {row_id} from {due['from']}"
        return InForce(None, (), (Note("announced", text),), due)
    periods = feed.periods(row_id)
    if not periods:
        if day < (since := feed.header.get("pin", {}).get("since", {}).get(row_id, "")):
            raise UnknownRate(
                f"{row_id} had another price before {since}, which this pin leaves out; "
                "update it with --history"
            )
        text = f"this feed has no history for {row_id}; its present price is used"
        return InForce(None, (Note("no_history", text),))
    begun = sum((period["from"] or "") <= day for period in periods)
    period = periods[max(begun - 1, 0)]
    early = f"the history of {row_id} begins on {period['from']}; its earliest price is used"
    return InForce(
        None if period is periods[-1] else period,
        () if begun else (Note("before_history", early),),
        _near_a_change(row_id, periods[begun], day) if 0 < begun < len(periods) else (),
    )


def provenance_of(
    header: Header, row_id: str, row: Row, period: Period | None, due: Scheduled | None = None
) -> Provenance:
    """Give the evidence for the price in force, which is the row's only for its present one."""
    origin = Provenance(
        row_id,
        row["seller"],
        row["source"],
        row["status"],
        row.get("as_of"),
        header["date"],
        header.get("snapshot"),
    )
    if due:
        return origin._replace(
            source=due["source"], status="announced", as_of=due["from"], as_of_basis="effective"
        )
    if period:
        return origin._replace(
            source=period.get("source") or row["source"],
            status="past",
            as_of=period["from"],
            as_of_basis=period["basis"] if period["from"] else None,
        )
    return origin._replace(
        as_of_basis=row.get("as_of_basis"),
        cites=row.get("cites"),
        seller_agreed=Agreed(row["seller_agreed"]) if "seller_agreed" in row else None,
    )


def announced(row: Row, due: Scheduled) -> tuple[Price, Moved]:
    """Give an announced price in full, with the rates that it does not name.

    Of those, a fee stays as it is, and the others move by as much as input or output does.
    """
    now, price = price_from_json(row), price_from_json(due)
    moved = set()
    for when, rates in now.items():
        for name in rates.keys() - price.get(when, {}).keys():
            kind, factor = RATES.get(name), ONE
            if not kind or rates[name] == rates.get(kind.same_as):
                continue
            if name not in FEES and now[BASE].get(kind.side):
                factor = EXACT.divide(price[BASE][kind.side], now[BASE][kind.side])
            price.setdefault(when, {})[name] = Decimal(plain(scaled(rates[name], factor)))
            if factor != 1:
                moved.add((when._replace(region=""), name))
    return price, frozenset(moved)


def _near_a_change(row_id: str, later: Period, day: Day) -> tuple[Note, ...]:
    last_seen = later["changed"].get("old_price_seen") if "changed" in later else None
    if later["basis"] != "observed" or not last_seen or day <= last_seen:
        return ()
    text = (
        f"the price of {row_id} changed between {last_seen} and {later['from']}; "
        "the earlier one is used, though the change may be older than this call"
    )
    return (Note("near_change", text),)
