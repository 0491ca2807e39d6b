"""What in a feed waits for a person: holds, disputes, pages' lone values, and ailing sources."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from ratecard.drift.rate_changes import rate_changes, rate_name, repriced
from ratecard.drift.records import AilingSource, Dispute, HeldRow, PageOnlyRow, SourceHold
from ratecard.model.holds import Question, has_shrunk, holds_in, open_dissent, releasable
from ratecard.model.row import Day, Dissent, FeedDocument, Header, Row
from ratecard.wording.evidence import dissent_text

# A day or two of outage is common, and passes unaided.
OUTAGE_DAYS = 3
STALE_AFTER_DAYS = OUTAGE_DAYS

Asked = Collection[Question]  # what the newer feed asks, and the older did not


def holds(feed: FeedDocument, names: Iterable[str], asked: Asked) -> Iterator[HeldRow]:
    present = holds_in(feed)
    for name in names:
        if hold := present.get(name):
            yield {
                "id": name,
                "new": Question("hold", name) in asked,
                "published": name in feed["models"],
                "acceptable": releasable(hold),
                **hold,
            }


def new_disputes(feed: FeedDocument, names: Iterable[str], asked: Asked) -> Iterator[Dispute]:
    for name in names:
        if ("dispute", name) in asked:
            row = feed["models"][name]
            dispute: Dispute = {
                "id": name,
                "source": row["source"],
                "rates": row["rates"],
                "dissent": [{**entry, "says": _claim(row, entry)} for entry in open_dissent(row)],
            }
            if "input" not in row["rates"] and "variants" in row:
                dispute["variants"] = row["variants"]
            yield dispute


def _claim(row: Row, dissent: Dissent) -> str:
    changes = [] if "input" in dissent.get("rates", ()) else rate_changes(row, dissent)
    said = (f"{rate_name(c)} {c['new']}, not {c['old']}" for c in changes if repriced(c))
    return ", ".join(said) or dissent_text(dissent)


def new_page_only(feed: FeedDocument, names: Iterable[str], asked: Asked) -> Iterator[PageOnlyRow]:
    for name in names:
        if ("page-only", name) in asked:
            yield {"id": name, **feed["models"][name]["page_only"]}


def source_holds(old: Header, new: Header) -> Iterator[SourceHold]:
    for name, source in sorted(new["sources"].items()):
        before = old["sources"][name].get("held", ()) if name in old["sources"] else ()
        known = [hold.get("proposal") for hold in before]
        for hold in source.get("held", ()):
            yield {"name": name, "new": hold.get("proposal") not in known, **hold}


def ailing_sources(old: Header, new: Header) -> Iterator[AilingSource]:
    for name, source in sorted(new["sources"].items()):
        checked = source.get("checked")
        days = days_since(checked, new["date"])
        found: AilingSource = {"name": name, "state": "stale", "checked": checked, "days": days}
        if source.get("status") == "failed":
            before, shrunk = old["sources"].get(name), has_shrunk(source)
            known = before and (has_shrunk(before) if shrunk else before.get("status") == "failed")
            error = source.get("error", "")
            yield {
                **found,
                "state": "failed",
                "error": error,
                "acceptable": shrunk,
                "new": not known,
            }
        elif days is not None and days >= OUTAGE_DAYS:
            yield found


def days_since(checked: Day | None, day: Day) -> int | None:
    return (date.fromisoformat(day) - date.fromisoformat(checked)).days if checked else None
