"""Filling a store from folders of captures."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ratecard.identity import identify, seller_name
from ratecard.model.row import Day
from ratecard_pipeline.capture_folders import captured, from_disk
from ratecard_pipeline.errors import BadRequest, BuildError
from ratecard_pipeline.log import Opening
from ratecard_pipeline.reconcile.feed import Outcome
from ratecard_pipeline.reconcile.replay import alias_key
from ratecard_pipeline.run import Report, leave_out, reconciled, save, take, writing_to
from ratecard_pipeline.store import files
from ratecard_pipeline.store.migrate import opening
from ratecard_sources import all_sources
from ratecard_sources.common.source import Source


def backfill(
    folders: Sequence[Path],
    sources: Mapping[str, Source],
    folder: Path,
    *,
    replace: bool,
    max_bytes: int,
    say: Callable[[str], None],
) -> tuple[Outcome, Report]:
    """With `replace`, a capture takes the place of its day's reading. All other readings stay."""
    report = Report()
    with writing_to(folder):
        if files.exists(folder) and not replace:
            raise BadRequest(f"{folder} is a store already; name a new folder, or add --replace")
        store = files.load(folder, seeded=False)
        before = reconciled(store) if store.date else None
        for name, days in captured(folders, sources).items():
            for day in sorted(days):
                answer = from_disk(days[day], day, max_bytes)
                old = store.logs[name].forget(day) if name in store.logs else None
                reading = take(store, sources[name], answer, report)
                if old and reading.failure:
                    raise BuildError(f"{days[day]}: {report.errors[name]}, but its day was read")
                reading.url = old.url if old and old.sha256 == reading.sha256 else ""
                say(f"{day} {name}: {report.errors.get(name, 'ok')}")
        for name in all_sources().keys() - sources.keys():
            leave_out(store, name)
        outcome = reconciled(store)
        if before:
            if lost := openings_for_lost_ids(before.date, before.rows, before.periods, outcome):
                store.openings += lost
                outcome = reconciled(store)
            moved = sum(old != outcome.periods.get(key, old) for key, old in before.periods.items())
            say(f"The history of {moved:,} rows changed, and {len(lost):,} ids were carried over")
        save(store, folder, outcome)
    return outcome, report


def openings_for_lost_ids(
    day: Day, rows: Mapping[str, Any], periods: Mapping[str, Any], outcome: Outcome
) -> list[Opening]:
    """Keep each published name that the log no longer gives, as an alias or as a retired row."""
    known = set(outcome.rows)
    for key, row in outcome.rows.items():
        known.update(alias_key(key, row["seller"], alias) for alias in row.get("aliases", ()))
    found = []
    for key, row in rows.items():
        seller, old = row["seller"], opening(day, key, row, periods.get(key, []))
        lost = [a for a in old.row["aliases"] if alias_key(key, seller, a) not in known]
        joined = alias_key(key, seller, identify(seller_name(seller), row["model"]).model)
        home = key if key in outcome.rows else joined
        if home in outcome.rows:
            if names := [row["model"]] * (key not in known) + lost:
                found.append(Opening(day, home, {"seller": seller, "aliases": names}))
        elif key not in known and row["source"] in outcome.replay.sources:
            old.row.update(status="retired", retired_on=row.get("retired_on", day))
            found.append(old)
    return found
