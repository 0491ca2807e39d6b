"""Pins: small sealed feeds that another project keeps in its own repository."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ratecard import FeedError, PriceTable, UnknownModel
from ratecard.drift.report import Drift, compare
from ratecard.feeds.feed import Feed
from ratecard.feeds.layout import dump_lines
from ratecard.model.price import Json
from ratecard.model.row import Row
from ratecard.pipeline.store.state import State
from ratecard.publish.snapshots import snapshot_id

_CARRIED = ("schema", "url", "date", "currency", "unit")
_MOVED = ("price", "coverage", "removed")


def make_pin(table: PriceTable, ids: Iterable[str], *, history: bool) -> Feed:
    """Pin the rows with these ids, or without any the whole table."""
    subset = {name: _essentials(table.rows[name]) for name in ids}
    header = {name: table.header[name] for name in _CARRIED if name in table.header}
    header["rows"] = len(subset or table.rows)
    header["pin"] = {"snapshot": _snapshot_of(table), "subset": bool(subset)}
    header["sources"] = table.header["sources"]
    if subset:
        cited = {source for row in subset.values() for source in _cited(row)}
        header["sources"] = {
            name: {field: value for field, value in source.items() if field != "rows"}
            for name, source in table.header["sources"].items()
            if name in cited
        }
    elif "withheld" in table.header:
        header["withheld"] = table.header["withheld"]
    header["sha256"] = ""  # `write_feed` seals a feed that has this field
    return Feed(header, subset or table.rows, lambda: table.history if history else {})


def renewed(pin: PriceTable, table: PriceTable, more: Sequence[str] = ()) -> Feed:
    """Pin the same models again from `table`, with `more` rows."""
    _check_order(pin, table)
    ids = []
    if _is_subset(pin):
        for name in pin.rows:
            if not (heir := _heir(name, pin, table)):
                raise FeedError(f"the feed no longer has {name}; pin the models you need afresh")
            ids.append(heir)
        ids += more
    return make_pin(table, ids, history=bool(pin.history))


def pin_drift(pin: PriceTable, table: PriceTable) -> Drift:
    """Give the pinned prices that moved. What the feed's reviewers must decide is left out."""
    _check_order(pin, table)
    rows = {name: table.rows[heir] for name in pin.rows if (heir := _heir(name, pin, table))}
    drift = compare({**pin.header, "models": pin.rows}, {**table.header, "models": rows})
    moved = [change for change in drift.changes if change["type"] in _MOVED]
    return replace(drift, changes=moved, held=[], disputes=[], sources=[], provenance_only=[])


def _is_subset(pin: PriceTable) -> bool:
    return bool(pin.header["pin"].get("subset", True))


def _check_order(pin: PriceTable, table: PriceTable) -> None:
    if table.date < pin.date:
        newer = pin.header.get("url", "a newer one")
        raise FeedError(
            f"the feed is from {table.date}, older than the pin of {pin.date}; give --feed {newer}"
        )


def _heir(name: str, pin: PriceTable, table: PriceTable) -> str | None:
    """A row can become an alias of another. No other seller's row may stand in for it."""
    try:
        heir = name if name in table.rows else table.resolve(name)
    except UnknownModel:
        return None
    return heir if table.rows[heir]["seller"] == pin.rows[name]["seller"] else None


def _essentials(row: Row) -> Json:
    """Every rate stays, with the row's sources. The rest of the evidence is in the snapshot."""
    dropped = ("keys", "rule") if row["status"] == "disputed" else ("keys", "rule", "dissent")
    kept = {name: value for name, value in row.items() if name not in dropped}
    if "variants" in row:
        kept["variants"] = [
            {name: value for name, value in variant.items() if name != "filled_from"}
            for variant in row["variants"]
        ]
    return kept


def _cited(row: Row) -> set[str]:
    others = (entry["source"] for entry in (*row.get("dissent", ()), *row.get("scheduled", ())))
    return {row["source"], *row.get("agreed_by", ()), *others}


def _snapshot_of(table: PriceTable) -> str:
    if named := table.header.get("snapshot") or table.header.get("pin", {}).get("snapshot"):
        return str(named)
    feed = {**table.header, "models": dict(table.rows.items())}
    state = State(feed=feed, periods=dict(table.history.items()))
    return snapshot_id(table.date, dump_lines(feed), dump_lines(state.history))
