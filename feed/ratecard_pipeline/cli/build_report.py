"""A build's report, on one screen: what it made, how fresh that is, and what needs a decision."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ratecard.cli.console import out, print_section
from ratecard.feedfile.staleness import STALE_AFTER_DAYS, age_in_days, is_stale
from ratecard.model.row import Day
from ratecard.text import printable
from ratecard.wording.prices import counted
from ratecard_pipeline.cli.question_report import command
from ratecard_pipeline.log import UNIT
from ratecard_pipeline.reconcile.feed import Outcome
from ratecard_pipeline.run import Report

_LINES = 4
_NAMES = 3


def print_report(outcome: Outcome, report: Report, store: Path, *, verbose: bool) -> None:
    limit, day = None if verbose else _LINES, outcome.date
    checked = {name: source.checked for name, source in outcome.replay.sources.items()}
    tokens = [row for key, row in outcome.rows.items() if not key.startswith(UNIT)]
    sellers, by_unit = {row["seller"] for row in tokens}, len(outcome.rows) - len(tokens)
    size = f"{len(tokens):,} prices from {len(sellers):,} sellers, and {by_unit:,} unit prices"
    out.print(f"Feed of {day} ({_age(day)}): {size}", style="bold")
    for line in _freshness(checked, verbose=verbose):
        out.print(f"  {line}")
    print_section("Failed sources", list(_failures(report.errors, checked, verbose=verbose)), limit)
    if verbose:
        print_section("Read", [printable(line) for line in _details(report)])
    new = [one.question for one in outcome.asked if one.question["since"] in report.days]
    if count := sum(one.is_open for one in outcome.asked):
        out.print(f"\n{counted(count, 'open question')}: see `{command('review', '', store)}`")
    first = sorted(new, key=lambda one: (one["kind"] != "source", "/" in one["id"]))
    lines = [
        f"{one['id']}: {one['reason']}"
        + f". If right: {command('accept', one['id'], store)}" * ("proposed" in one)
        for one in first
        if one["kind"] != "dispute"
    ]
    print_section("Newly held", [*map(printable, lines)], limit)
    unneeded = [f"{one.id}: expired, or the sources now agree" for one in outcome.unneeded]
    print_section("Corrections no longer needed", unneeded, limit)


def _details(report: Report) -> Iterator[str]:
    for name, parsed in sorted(report.parsed.items()):
        skipped = "; ".join(f"{n:,} {why}" for why, n in parsed.skipped.most_common())
        yield f"{name}: {parsed.mapped:,} entries read" + f"; skipped {skipped}" * bool(skipped)
        for reason, keys in sorted((parsed.reported | parsed.remarks).items()):
            yield f"{name}: {', '.join(sorted(set(keys)))}: {reason}"


def print_next_steps(store: Path, folder: Path) -> None:
    prices = folder / "prices.json"
    steps = [
        f"export RATECARD_FEED={shlex.quote(str(prices.absolute()))}",
        "ratecard explain claude-sonnet-5",
        f"ratecard serve {shlex.quote(str(folder))}",
    ]
    print_section(f"Wrote {prices}, the site beside it, and the store {store}. Try:", steps)


def _freshness(sources: dict[str, Day], *, verbose: bool) -> Iterator[str]:
    checked = {name: day for name, day in sources.items() if day}
    stale = [name for name, day in checked.items() if is_stale(day)]
    recent = [name for name, day in checked.items() if age_in_days(day) and name not in stale]
    groups = {
        "read today": [name for name, day in checked.items() if age_in_days(day) == 0],
        f"read in the last {STALE_AFTER_DAYS} days": recent,
        "stale": sorted(stale, key=checked.__getitem__),
        "never read": [name for name in sources if name not in checked],
    }
    for words, names in groups.items():
        if names:
            yield f"{counted(len(names), 'source')} {words}: {_some(names, verbose=verbose)}"


def _failures(errors: dict[str, str], checked: dict[str, Day], *, verbose: bool) -> Iterator[str]:
    """With no network every source fails alike, and one line says so."""
    by_cause: dict[str, list[str]] = defaultdict(list)
    for name, error in sorted(errors.items()):
        by_cause[name if verbose else error.partition(":")[0]].append(name)
    for cause, names in by_cause.items():
        if len(names) > 1:
            yield f"{_some(names, verbose=verbose)}: {cause}. Their last good prices stand."
        else:
            day = checked.get(names[0])
            stands = f"Its prices of {day} stand ({_age(day)})" if day else "It has never been read"
            yield f"{names[0]}: {errors[names[0]]}. {stands}."


def _some(names: Sequence[str], *, verbose: bool) -> str:
    if verbose or len(names) <= _NAMES + 1:
        return ", ".join(names)
    return f"{', '.join(names[:_NAMES])} and {len(names) - _NAMES} more"


def _age(day: Day) -> str:
    days = age_in_days(day)
    return f"{counted(days, 'day')} old" if days else "today"
