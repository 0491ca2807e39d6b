"""What in a feed waits for a person: holds, disputes, and sources that failed or went stale."""

from collections.abc import Iterable, Iterator
from datetime import date

from ratecard.drift.rate_changes import rate_moves, rate_name, repriced
from ratecard.model.holds import holds_in, open_dissent, releasable
from ratecard.model.price import Json, pair_text, rates_from_json
from ratecard.model.row import Day, Dissent, Hold, Row

# A day or two of outage is common, and passes unaided.
STALE_AFTER_DAYS = 3
_SHRUNK = "table shrunk"


def holds(old: Json, new: Json, names: Iterable[str]) -> Iterator[Json]:
    earlier, present = holds_in(old), holds_in(new)
    for name in names:
        if hold := present.get(name):
            before = earlier.get(name, {})
            yield {
                "id": name,
                "new": _proposed(hold) != _proposed(before),
                "published": name in new["models"],
                "acceptable": releasable(hold),
                **hold,
            }


def _proposed(hold: Hold) -> object:
    """A reason quotes other sellers' median, which moves while the hold stays the same one."""
    return hold.get("proposal") or hold.get("reason")


def new_disputes(old: Json, new: Json, names: Iterable[str]) -> Iterator[Json]:
    for name in names:
        was, now = old["models"].get(name, {}), new["models"].get(name, {})
        if now.get("status") == "disputed":
            known = open_dissent(was) if was.get("status") in ("disputed", "held") else []
            if fresh := [dissent for dissent in open_dissent(now) if dissent not in known]:
                yield {
                    "id": name,
                    "source": now["source"],
                    "rates": now["rates"],
                    "dissent": [{**dissent, "says": _claim(now, dissent)} for dissent in fresh],
                }


def _claim(row: Row, dissent: Dissent) -> str:
    if "input" in dissent.get("rates", ()):
        return pair_text(rates_from_json(dissent["rates"]))
    moves = filter(repriced, rate_moves(row, {"rates": {}, **dissent}))
    return ", ".join(f"{rate_name(move)} {move['new']}, not {move['old']}" for move in moves)


def ailing_sources(old: Json, new: Json) -> Iterator[Json]:
    for name, source in sorted(new["sources"].items()):
        age = days_since(source.get("checked"), new["date"])
        if source.get("status") == "failed":
            error, before = source.get("error", ""), old["sources"].get(name, {}).get("error", "")
            acceptable = error.startswith(_SHRUNK)
            state = {"state": "failed", "error": error, "acceptable": acceptable}
            state["new"] = not (before.startswith(_SHRUNK) if acceptable else before)
        elif age is not None and age >= STALE_AFTER_DAYS:
            state = {"state": "stale"}
        else:
            continue
        yield {"name": name, **state, "checked": source.get("checked"), "days": age}


def days_since(checked: Day | None, day: Day) -> int | None:
    return (date.fromisoformat(day) - date.fromisoformat(checked)).days if checked else None
