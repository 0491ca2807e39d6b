"""What a pin must know of the feed's other rows, so that a name means in it what it means there."""

from collections.abc import Callable, Mapping

from ratecard import PriceTable
from ratecard.billing.pricer import Pricer
from ratecard.feedfile.feed import Feed
from ratecard.identity.fact_ids import alias_ids, spelled_id
from ratecard.identity.logged_ids import parse_logged_id
from ratecard.model.price import Json
from ratecard.model.row import Row


def names_of(row: Row) -> list[str]:
    return [name.lower() for name in (row["model"], *row.get("aliases", ()))]


def resolver(feed: Feed) -> Callable[[str, str], str | None]:
    """Give a function from a name and a seller, who may be the empty text, to a row's id."""
    pricer = Pricer(feed, {}, {}, feed.header["date"])
    return lambda name, seller: match.row_id if (match := pricer.either(name, seller)) else None


def present_ids(pin: PriceTable, table: PriceTable) -> dict[str, str]:
    """Give each pinned row's id in `table`, where it may have become an alias of another row."""
    rows, find = table.feed.all_rows, resolver(table.feed)
    found = ((name, row, find(name, "")) for name, row in pin.feed.all_rows.items())
    # No other seller's row may stand in for it.
    return {name: now for name, row, now in found if now and rows[now]["seller"] == row["seller"]}


def asked_names(pin: PriceTable, table: PriceTable) -> dict[str, tuple[str, str]]:
    """Give each name that a pin remembers with its row there and its seller's row in `table`."""
    terms, rows = pin.header["pin"], pin.feed.all_rows
    then, now = resolver(pin.feed), resolver(table.feed)
    return {
        name: (was, found)
        for name in (*terms.get("aliases", ()), *terms.get("names", ()))
        if (was := then(name, "")) and (found := now(name, rows[was]["seller"]))
    }


def name_fields(whole: Feed, pin: Feed, asked: Mapping[str, str]) -> Json:
    """Give the `names`, `aliases` and `omitted` of docs/pinning.md."""
    rows, in_whole, in_pin = pin.all_rows, resolver(whole), resolver(pin)
    # Only the whole feed knows that no other seller has a name.
    bare = {n: i for i, row in rows.items() for n in names_of(row) if in_pin(n, "") != i}
    names = bare | {name.strip().lower(): row for name, row in asked.items() if name != row}
    # A dated snapshot can end before its row does, so the pin remembers that it was asked for.
    dated = {
        spelled_id(rows[i]["seller"], parse_logged_id(n, "").spelled) for n, i in asked.items()
    }
    sellers = {row["seller"] for row in rows.values()}
    near = [
        (name, row["seller"])
        for row in whole.all_rows.values()
        if row["seller"] in sellers
        for name in names_of(row)
    ]
    near += [(name, "") for name in whole.header.get("withheld", ())]
    near += [(name, "") for name in whole.header.get("pin", {}).get("omitted", ())]
    omitted = {
        spelled_id(seller, name) if seller else name
        for name, seller in near
        if (found := in_pin(name, seller)) and found != in_whole(name, seller)
    }
    fields = {
        "names": {name: names[name] for name in sorted(names) if in_whole(name, "") == names[name]},
        "aliases": sorted(dated & {alias for row in rows.values() for alias in alias_ids(row)}),
        "omitted": sorted(omitted),
    }
    return {name: value for name, value in fields.items() if value}
