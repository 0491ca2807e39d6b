"""The recent changes as JSON and Atom, overall and per seller, and the shutdowns to come."""

from collections import defaultdict
from typing import Any

from ratecard.drift.recent import DAYS_KEPT, recent_changes, recent_repairs
from ratecard.drift.shutdowns import shutdowns_in
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.layout import dump_lines
from ratecard.model.times import days_after
from ratecard_pipeline.publish import atom, atom_entries


def change_files(whole: Feed) -> dict[str, bytes]:
    feed = whole.header
    rows = {**whole.unit_rows, **whole.rows}
    since = days_after(feed["date"], -DAYS_KEPT)
    changes, unit_changes = recent_changes(whole, since), recent_changes(whole.units, since)
    repairs = recent_repairs(whole, since) + recent_repairs(whole.units, since)
    shutdowns = shutdowns_in(whole, rows)
    new_dates = [one for one in shutdowns if one.get("date", "") >= since]
    new_dates.sort(key=lambda one: one["date"], reverse=True)

    lists: dict[str, list[Any]] = {
        "changes": changes,
        "unit_changes": unit_changes,
        "shutdowns": new_dates,
        "repairs": repairs,
    }
    by_seller: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
    for name, records in lists.items():
        for record in records:
            by_seller[record["seller"], name].append(record)
    header = {"schema": "ratecard-changes/1", "date": feed["date"], "since": since}
    header |= {"currency": feed["currency"], "unit": feed["unit"]}
    entries = atom_entries.by_day(changes + unit_changes, new_dates, repairs)
    ending = atom_entries.ending_soon(shutdowns, feed["date"])
    files = {
        "changes.json": dump_lines({**header, **lists}),
        "changes.atom": atom.document(feed, "changes.atom", "LLM API price changes", entries),
        "shutdowns.atom": atom.document(feed, "shutdowns.atom", "models that end soon", ending),
    }
    for seller in sorted({row["seller"] for row in rows.values()}):
        path, its_entries = f"changes/{seller}", [one for one in entries if one.seller == seller]
        its_lists = {name: by_seller[seller, name] for name in lists}
        files[f"{path}.json"] = dump_lines({**header, **its_lists})
        title = f"{seller} price changes"
        files[f"{path}.atom"] = atom.document(feed, f"{path}.atom", title, its_entries)
    return files
