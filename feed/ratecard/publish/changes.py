"""The recent changes as JSON and Atom, overall and per seller."""

from itertools import groupby

from ratecard.drift.recent import recent_changes, window_start
from ratecard.feeds.layout import compact, dump_lines
from ratecard.model.row import FeedDocument, HistoryDocument
from ratecard.publish import atom


def change_files(feed: FeedDocument, history: HistoryDocument) -> dict[str, bytes]:
    sellers = sorted({row["seller"] for row in feed["models"].values()})
    lines: dict[str, list[str]] = {scope: [] for scope in ("", *sellers)}
    entries: dict[str, list[str]] = {scope: [] for scope in lines}
    changes = recent_changes(feed, history)
    for (day, seller), group in groupby(changes, lambda change: (change["date"], change["seller"])):
        of_the_day = list(group)
        its_lines = [compact(change) for change in of_the_day]
        entry = atom.entry(feed, day, seller, of_the_day)
        for scope in ("", seller):
            lines[scope] += its_lines
            entries[scope].append(entry)

    header = {"schema": "ratecard-changes/1", "date": feed["date"], "since": window_start(feed)}
    header |= {"currency": feed["currency"], "unit": feed["unit"]}
    head = dump_lines(header).decode().removesuffix("\n}\n")
    files = {}
    for scope in lines:
        stem = f"changes/{scope}" if scope else "changes"
        listed = ",".join(f"\n{line}" for line in lines[scope])
        files[f"{stem}.json"] = f'{head},\n"changes":[{listed}\n]\n}}\n'.encode()
        files[f"{stem}.atom"] = atom.document(feed, f"{stem}.atom", scope, entries[scope])
    return files
