"""The cause of a price change between two feeds, which may be many builds apart."""

from collections.abc import Callable
from itertools import pairwise, takewhile

from ratecard.drift.rate_changes import of_the_pair, rate_changes, rate_name, repriced
from ratecard.drift.records import Event
from ratecard.feedfile.feed import Feed
from ratecard.model.row import Change, Day, Period, Priced

# Of several steps, the weakest evidence of a seller's change speaks for all.
_PRECEDENCE = ("reported", "seller")


def explained(event: Event, name: str, old: Feed, new: Feed) -> Event:
    """Add the cause that the newer feed's history gives. A move that it lacks is our correction."""
    was, now = old.rows[name], new.rows[name]
    moves = list(filter(repriced, event["moves"]))
    main = {rate_name(move) for move in list(filter(of_the_pair, moves)) or moves}

    def differ(one: Priced, other: Priced) -> bool:
        return any(rate_name(move) in main and repriced(move) for move in rate_changes(one, other))

    steps: list[tuple[Change, Day | None]] = []
    if periods := new.periods(name):
        found = _steps(periods, name, old, differ)
        steps = [(period["changed"], period["from"]) for period in found if "changed" in period]
    elif "changed" in now and now["changed"] != was.get("changed"):
        # A pin's rows leave `changed` out, so there the date has to show that it is new.
        is_new = "pin" not in old.header or now["changed"]["on"] >= old.header["date"]
        steps = [(now["changed"], None)] if is_new else []
    if not steps:
        return {**event, "cause": "correction"}
    ranked = [step for cause in _PRECEDENCE for step in steps if step[0]["cause"] == cause]
    changed, start = (ranked or steps)[0]
    event = {**event, "cause": changed["cause"], "changed": changed}
    return {**event, "from": start} if start else event


def _steps(
    periods: list[Period], name: str, old: Feed, differ: Callable[[Priced, Priced], bool]
) -> list[Period]:
    """Walk back to the older feed's price, and give the periods that moved it, newest first."""
    was = old.rows[name]
    # A step from before that price began cannot be what ended it.
    run = list(takewhile(lambda period: not differ(period, was), reversed(old.periods(name))))
    began = run[-1]["from"] or "" if run else ""
    steps = []
    for later, earlier in pairwise(reversed(periods)):
        if (later["from"] or "") < began:
            break
        if differ(earlier, later):
            steps.append(later)
            if not differ(earlier, was):
                return steps
    # The history no longer has that price, so only what happened since can explain the move.
    return [step for step in steps if (step["from"] or "") > old.header["date"]]
