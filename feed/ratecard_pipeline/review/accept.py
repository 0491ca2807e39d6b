"""What a reviewer can do to a state: accept what a gate held, or leave a source out."""

from dataclasses import replace
from decimal import Decimal
from typing import cast

from ratecard.model.holds import holds_in, open_dissent, releasable
from ratecard.model.price import BASE, price_from_json
from ratecard.model.row import FeedDocument, Hold, Row
from ratecard_pipeline.compare import headline, slots
from ratecard_pipeline.ingest.claims import Move, SourceState
from ratecard_pipeline.reconcile.table import Periods
from ratecard_pipeline.review.marks import conflict_mark, page_mark, price_mark
from ratecard_pipeline.store.state import State


class NothingToAccept(Exception):
    """The message says why, and what to do instead."""


def accept(state: State, name: str) -> str:
    """Record in `state` that what a row or a source asks of a person was reviewed."""
    if source := state.sources.get(name):
        return _accept_source(state, source)
    feeds = (state.feed, state.unit_feed)
    rows = [feed["models"][name] for feed in feeds if name in feed["models"]]
    holds = [hold for feed in feeds if (hold := holds_in(feed).get(name))]
    if holds:
        _remember(state, name, [_release(state, name, hold) for hold in holds])
        return "; ".join(f"released: {hold['reason']}" for hold in holds)
    if not rows:
        raise NothingToAccept(f"{name} is no row id and no source; see `ratecard list`")
    if not settle(state, name):
        raise NothingToAccept(f"{name} is {rows[0]['status']}, neither held nor disputed")
    if any(row["status"] == "disputed" for row in rows):
        return "the dispute is settled for these values; the published price stands"
    return "the page's rates are marked as reviewed"


def settle(state: State, name: str) -> bool:
    """Let a row stand as it is published, against its dissent and on a page's word alone."""
    marks = []
    for row in (f["models"][name] for f in (state.feed, state.unit_feed) if name in f["models"]):
        if row["status"] == "disputed":
            marks += [conflict_mark(row["rates"], dissent) for dissent in open_dissent(row)]
        if "page_only" in row:
            marks += [page_mark(*slot) for slot in slots(price_from_json(row["page_only"]))]
    _remember(state, name, marks)
    return bool(marks)


def _remember(state: State, name: str, marks: list[str]) -> None:
    if marks:
        state.accepted[name] = sorted({*state.accepted.get(name, ()), *marks})


def _accept_source(state: State, source: SourceState) -> str:
    name, outcomes = source.info.name, []
    if source.refused_size:
        source.accepted_size = source.refused_size
        outcomes.append(f"the next build takes {name} with about {source.refused_size:,} models")
    _remember(state, name, [hold["proposal"] for hold in source.held])
    outcomes += [f"released: {hold['reason']}" for hold in source.held]
    source.held = []
    if not outcomes:
        raise NothingToAccept(f"source {name} is not held for shrinking, or for anything else")
    return "; ".join(outcomes)


def _release(state: State, row: str, hold: Hold) -> str:
    if "proposal" in hold:
        return hold["proposal"]
    if not releasable(hold):
        raise NothingToAccept(
            f"{row} has no usable price to release ({hold['reason']}). Add a correction, or "
            "leave it: the row retires at its last price once the fault has stood for a week"
        )
    claim = state.sources[hold["source"]].claims[row]
    paid = headline(claim.price)
    claim.moves += (Move(hold["since"], paid),)
    claim.price = {BASE: dict.fromkeys(paid[BASE], Decimal(0))}
    claim.seen, claim.fault, claim.as_of = hold["since"], None, None
    return price_mark(claim.price)


def leave_out(state: State, names: set[str]) -> State:
    """Forget some sources, with the rows and periods credited to them."""
    if not names & state.sources.keys():
        return state
    feed, periods = _table_without(state.feed, state.periods, names)
    unit_feed, unit_periods = _table_without(state.unit_feed, state.unit_periods, names)
    sources = {name: source for name, source in state.sources.items() if name not in names}
    return replace(
        state,
        sources=sources,
        feed=feed,
        periods=periods,
        unit_feed=unit_feed,
        unit_periods=unit_periods,
    )


def _table_without(
    feed: FeedDocument, periods: Periods, names: set[str]
) -> tuple[FeedDocument, Periods]:
    rows = {
        r: _without(old, names) for r, old in feed["models"].items() if old["source"] not in names
    }
    # A period of theirs would leave a gap, so each row keeps only what came after the last one.
    kept_periods = {}
    for row in rows:
        known = periods.get(row, [])
        theirs = [place for place, period in enumerate(known) if period["source"] in names]
        if kept := known[max(theirs, default=-1) + 1 :]:
            kept_periods[row] = kept
    return {**feed, "models": rows}, kept_periods


def _without(row: Row, names: set[str]) -> Row:
    """Retired and held rows are not made anew, so they would go on quoting those sources."""
    evidence = {
        "dissent": [entry for entry in row.get("dissent", ()) if entry["source"] not in names],
        "agreed_by": [source for source in row.get("agreed_by", ()) if source not in names],
        "keys": {source: key for source, key in row.get("keys", {}).items() if source not in names},
    }
    kept = {name: value for name, value in evidence.items() if value}
    return cast(Row, {k: kept.get(k, v) for k, v in row.items() if k in kept or k not in evidence})
