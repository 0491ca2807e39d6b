"""How each row differs between two feeds, and why."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from ratecard.drift.rate_changes import of_the_pair, rate_moves, repriced
from ratecard.identity import row_id
from ratecard.model.compare import UNIT_SLIP, close, times_apart
from ratecard.model.price import Json, base_and_variants, when_from_json
from ratecard.model.row import Row


def row_changes(old: Json, new: Json, names: Iterable[str]) -> Iterator[Json]:
    """Compare two tables of rows. A row can be repriced, announced and retired all at once."""
    gone = old.keys() - new.keys()
    heirs = {alias: name for name, alias in aliases(new) if alias in gone} if gone else {}
    for name in names:
        was, now = old.get(name), new.get(name)
        if was != now:
            row = now or old[name]
            about = {"id": name, "seller": row["seller"], "resale": "/" in name}
            for what in list(_events(was, now, heirs.get(name))) or [{"type": "provenance"}]:
                yield {**about, **what, "source": row["source"]}


def aliases(rows: Json) -> Iterator[tuple[str, str]]:
    """Give each row's id with each other id that it goes by."""
    for name, row in rows.items():
        for alias in row.get("aliases", ()):
            yield name, row_id(row["seller"], alias)


def _events(was: Json | None, now: Json | None, heir: str | None) -> Iterator[Json]:
    if was and not now:
        yield {"type": "removed", "rates": was["rates"], **({"alias_of": heir} if heir else {})}
    if not now:
        return
    if not was or was["status"] == "retired" != now["status"]:
        yield {"type": "added", "rates": now["rates"]}
    if not was:
        return
    if moves := rate_moves(was, now):
        if any(map(repriced, moves)):
            yield {"type": "price", "cause": _cause(was, now, moves), "moves": moves}
        else:
            yield {"type": "coverage", "moves": moves}
    for announced in now.get("scheduled", ()):
        known = (other for other in was.get("scheduled", ()) if other["from"] == announced["from"])
        if all(rate_moves(other, announced) for other in known):
            moves = rate_moves({"rates": now["rates"]}, {"rates": announced["rates"]})
            yield {"type": "announced", "from": announced["from"], "moves": moves}
    if was["status"] != "retired" == now["status"]:
        yield {"type": "retired", "rates": now["rates"]}


def _cause(was: Json, now: Json, moves: list[Json]) -> str:
    """The feed says what moved input or output. Another rate is the seller's doing if the source
    that supplied it moved it, by more than rounding and less than a slip of units."""
    if "correction" in was or "correction" in now:
        return "correction"
    sizes = [(m, Decimal(m["old"]), Decimal(m["new"])) for m in moves if repriced(m)]
    real = [(move, times_apart(old, new)) for move, old, new in sizes if not close(old, new)]
    if "change" in now and any(of_the_pair(move) for move, _ in real):
        return str(now["change"])
    witnessed = any(
        _supplier(was, move) == _supplier(now, move) and times <= UNIT_SLIP for move, times in real
    )
    return (
        "seller" if witnessed and was.get("base_region") == now.get("base_region") else "correction"
    )


def _supplier(row: Row, move: Json) -> str:
    when = when_from_json(move.get("when", {}))
    holder = next(h for h in base_and_variants(row) if when_from_json(h) == when)
    lenders = holder.get("filled_from", {}).items()
    return str(next((name for name, rates in lenders if move["rate"] in rates), row["source"]))
