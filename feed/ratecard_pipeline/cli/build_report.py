"""A build's report, on one screen: what it made, how fresh that is, and what needs a decision."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ratecard.cli.console import err, out, print_section
from ratecard.feedfile.staleness import STALE_AFTER_DAYS, age_in_days, is_stale
from ratecard.model.holds import (
    Question,
    has_shrunk,
    holds_in,
    new_questions,
    open_dissent,
    releasable,
)
from ratecard.model.row import Day, FeedDocument, SourceEntry
from ratecard_pipeline.build.run import BuildResult
from ratecard_pipeline.cli.build_details import print_details
from ratecard_pipeline.store.state import State

_LINES = 4
_NAMES = 3


def print_report(result: BuildResult, *, verbose: bool) -> None:
    state = result.outcome.state
    feed, limit = state.feed, None if verbose else _LINES
    for name in result.passed_over:
        err.print(f"{name}: passed over a capture older than {state.sources[name].checked}")
    if verbose:
        print_details(state)
    sellers = {row["seller"] for row in feed["models"].values()}
    by_unit = f"{len(state.unit_feed['models']):,} unit prices"
    size = f"{len(feed['models']):,} prices from {len(sellers):,} sellers, and {by_unit}"
    out.print(f"Feed of {feed['date']} ({_age(feed['date'])}): {size}", style="bold")
    for line in _freshness(feed["sources"], verbose=verbose):
        out.print(f"  {line}")
    print_section("Failed sources", list(_failures(feed["sources"], verbose=verbose)), limit)
    _print_questions(result.previous, state, verbose=verbose)
    unneeded = [f"{one.id}: expired, or the sources now agree" for one in result.outcome.unneeded]
    print_section("Corrections no longer needed", unneeded, limit)


def print_next_steps(store: Path, folder: Path) -> None:
    prices = folder / "prices.json"
    steps = [
        f"export RATECARD_FEED={shlex.quote(str(prices.absolute()))}",
        "ratecard explain gpt-4o",
        f"ratecard serve {shlex.quote(str(folder))}",
    ]
    print_section(f"Wrote {prices}, the site beside it, and the store {store}. Try:", steps)


def _freshness(sources: dict[str, SourceEntry], *, verbose: bool) -> Iterator[str]:
    checked = {name: day for name, source in sources.items() if (day := source["checked"])}
    stale = [name for name, day in checked.items() if is_stale(day)]
    groups = {
        "read today": [name for name, day in checked.items() if age_in_days(day) == 0],
        f"read in the last {STALE_AFTER_DAYS} days": [
            name for name, day in checked.items() if age_in_days(day) and name not in stale
        ],
        "stale": sorted(stale, key=checked.__getitem__),
        "never read": [name for name in sources if name not in checked],
    }
    for words, names in groups.items():
        if names:
            yield f"{_count(len(names), 'source')} {words}: {_some(names, verbose=verbose)}"


def _failures(sources: dict[str, SourceEntry], *, verbose: bool) -> Iterator[str]:
    """With no network every source fails alike, and one line says so."""
    by_cause: dict[str, list[str]] = defaultdict(list)
    for name, source in sources.items():
        if error := source.get("error"):
            by_cause[name if verbose else error.partition(":")[0]].append(name)
    for cause, names in by_cause.items():
        if len(names) > 1:
            yield f"{_some(names, verbose=verbose)}: {cause}. Their last good prices stand."
        else:
            source = sources[names[0]]
            day = source["checked"]
            stands = f"Its prices of {day} stand ({_age(day)})" if day else "It has never been read"
            yield f"{names[0]}: {source['error']}. {stands}."


def _print_questions(previous: State, state: State, *, verbose: bool) -> None:
    new: list[str] = []
    earlier: list[str] = []
    for old, feed in ((previous.feed, state.feed), (previous.unit_feed, state.unit_feed)):
        nothing: FeedDocument = {**feed, "date": "", "sources": {}, "withheld": {}, "models": {}}
        fresh = set(new_questions(old, feed))
        for question in new_questions(nothing, feed):
            if feed is state.feed or question.kind != "source":
                (new if question in fresh else earlier).append(_asked(question, feed))
    lines = new + earlier if verbose else new
    title = f"Needs a decision: {len(new):,} new, {len(earlier):,} from before"
    if lines:
        print_section(title, lines, None if verbose else _LINES)
    elif earlier:
        out.print(f"\n{title} (--verbose lists them)", style="bold")


def _asked(question: Question, feed: FeedDocument) -> str:
    name, accept = question.name, f"ratecard accept {shlex.quote(question.name)}"
    if question.kind == "source":
        source = feed["sources"][name]
        reasons = [hold["reason"] for hold in source.get("held", ())]
        reasons += ["it lists far fewer rows"] * has_shrunk(source)
        return f"{name}: {'; '.join(reasons)}. If real: {accept}"
    if question.kind == "hold":
        hold = holds_in(feed)[name]
        stands = "The old price stands" if name in feed["models"] else "Left out"
        until = f" until {hold['releases']}" if "releases" in hold else ""
        release = f" To release: {accept}" if releasable(hold) else ""
        return f"{name}: {hold['reason']} ({hold['source']}). {stands}{until}.{release}"
    row = feed["models"][name]
    if question.kind == "page-only":
        return f"{name}: only {row['page_only']['source']} gives a rate. If right: {accept}"
    others = ", ".join(dissent["source"] for dissent in open_dissent(row))
    return f"{name}: disputed by {others}. To keep {row['source']}'s price: {accept}"


def _some(names: Sequence[str], *, verbose: bool) -> str:
    if verbose or len(names) <= _NAMES + 1:
        return ", ".join(names)
    return f"{', '.join(names[:_NAMES])} and {len(names) - _NAMES} more"


def _age(day: Day) -> str:
    days = age_in_days(day)
    return f"{_count(days, 'day')} old" if days else "today"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
