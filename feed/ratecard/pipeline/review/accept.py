"""What a reviewer can do to a state: accept what a gate held, or leave a source out."""

from dataclasses import replace
from decimal import Decimal

from ratecard.model.holds import holds_in, releasable
from ratecard.model.price import BASE, Json
from ratecard.model.row import Hold, Row
from ratecard.pipeline.compare import pair_of
from ratecard.pipeline.ingest.claims import Move
from ratecard.pipeline.reconcile.rows import conflict_mark, price_mark
from ratecard.pipeline.store.state import State


class NothingToAccept(Exception):
    """The message says why, and what to do instead."""


def accept(state: State, name: str) -> str:
    """Record in `state` that a row's hold or dispute, or a source's shrinking, was reviewed."""
    if source := state.sources.get(name):
        if not source.refused_size:
            raise NothingToAccept(f"source {name} is not held for shrinking")
        source.accepted_size = source.refused_size
        return f"the next build takes {name} with about {source.refused_size:,} models"
    row = state.rows.get(name, {})
    hold = holds_in(state.feed).get(name)
    if hold:
        marks, outcome = [_release(state, name, hold)], f"released: {hold['reason']}"
    elif row.get("status") == "disputed":
        marks = [conflict_mark(row["rates"], d) for d in row["dissent"] if "outdated" not in d]
        outcome = "the dispute is settled for these values; the published price stands"
    elif row:
        raise NothingToAccept(f"{name} is {row['status']}, neither held nor disputed")
    else:
        raise NothingToAccept(f"{name} is no row id and no source; see `ratecard list`")
    state.accepted[name] = sorted({*state.accepted.get(name, ()), *marks})
    return outcome


def _release(state: State, row: str, hold: Hold) -> str:
    if "proposal" in hold:
        return str(hold["proposal"])
    if not releasable(hold):
        raise NothingToAccept(
            f"{row} has no usable price to release ({hold['reason']}). Add a correction, or "
            "leave it: the row retires at its last price once the fault has stood for a week"
        )
    claim = state.sources[hold["source"]].claims[row]
    claim.moves += (Move(hold["since"], {BASE: pair_of(claim.rates)}),)
    claim.price = {BASE: dict.fromkeys(pair_of(claim.rates), Decimal(0))}
    claim.seen, claim.fault, claim.as_of = hold["since"], None, None
    return price_mark(claim.rates)


def leave_out(state: State, names: set[str]) -> State:
    """Forget some sources, with the rows and periods credited to them."""
    if not names & state.sources.keys():
        return state
    rows = {
        row: _without(old, names) for row, old in state.rows.items() if old["source"] not in names
    }
    # A period of theirs would leave a gap, so each row keeps only what came after the last one.
    periods = {}
    for row in rows:
        known = state.periods.get(row, [])
        theirs = [place for place, period in enumerate(known) if period["source"] in names]
        if kept := known[max(theirs, default=-1) + 1 :]:
            periods[row] = kept
    sources = {name: source for name, source in state.sources.items() if name not in names}
    return replace(state, sources=sources, feed={**state.feed, "models": rows}, periods=periods)


def _without(row: Row, names: set[str]) -> Json:
    """Retired and held rows are not made anew, so they would go on quoting those sources."""
    evidence = {
        "dissent": [entry for entry in row.get("dissent", ()) if entry["source"] not in names],
        "keys": {source: key for source, key in row.get("keys", {}).items() if source not in names},
    }
    return {field: value for field, value in (row | evidence).items() if value not in ([], {})}
