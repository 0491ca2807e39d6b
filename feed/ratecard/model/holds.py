"""Reading what waits for review in a feed."""

from collections.abc import Iterator
from typing import NamedTuple

from ratecard.model.price import price_from_json
from ratecard.model.row import Dissent, FeedDocument, Hold, Row, SourceEntry

TURNED_FREE = "paid-turned-free"
SHRUNK = "shrunk"
FIRST_READ = "first-read"


class Question(NamedTuple):
    """Something that only a person can settle. `ratecard accept` takes its `name`."""

    kind: str  # source, hold, page-only or dispute
    name: str  # a source's name or a row's id


def holds_in(feed: FeedDocument) -> dict[str, Hold]:
    """Give the holds of published and withheld rows alike, by id."""
    held = {name: row["held"] for name, row in feed.get("models", {}).items() if "held" in row}
    return held | feed.get("withheld", {})


def releasable(hold: Hold) -> bool:
    """Tell whether there is a price for `ratecard accept` to publish."""
    return "proposal" in hold or hold["gate"] == TURNED_FREE


def is_open(dissent: Dissent) -> bool:
    return "outdated" not in dissent and "settled" not in dissent


def open_dissent(row: Row) -> list[Dissent]:
    return [dissent for dissent in row.get("dissent", ()) if is_open(dissent)]


def has_shrunk(source: SourceEntry) -> bool:
    """Feeds from before the `failure` code say it only in words."""
    return source.get("failure") == SHRUNK or source.get("error", "").startswith("table shrunk")


def new_questions(old: FeedDocument, new: FeedDocument) -> list[Question]:
    """List what `new` asks of a person and `old` did not: sources, labs' own rows, the rest."""
    asked = set(_asked(old))
    # A source that goes back and forth between two prices asks once.
    repeated = {
        Question("hold", name)
        for name, hold in holds_in(new).items()
        if "first_proposed" in hold and hold["first_proposed"] <= old["date"]
    }
    fresh = {question for question, about in _asked(new) if (question, about) not in asked}
    return sorted(fresh - repeated, key=lambda q: (q.kind != "source", "/" in q.name, q.name, q))


def _asked(feed: FeedDocument) -> Iterator[tuple[Question, object]]:
    """Give each open question with the values that it is about."""
    for name, source in feed["sources"].items():
        if has_shrunk(source):
            yield Question("source", name), SHRUNK
        for hold in source.get("held", ()):
            yield Question("source", name), hold.get("proposal")
    for name, hold in holds_in(feed).items():
        # A reason may quote other sellers' median, which moves while the hold stays the same.
        yield Question("hold", name), hold.get("proposal") or hold["reason"]
    for name, row in feed["models"].items():
        if "page_only" in row:
            for when, rates in price_from_json(row["page_only"]).items():
                yield from ((Question("page-only", name), (when, rate)) for rate in rates.items())
        if row["status"] == "disputed":
            yield from ((Question("dispute", name), repr(entry)) for entry in open_dissent(row))
