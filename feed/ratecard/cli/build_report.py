"""What a build tells the person who ran it."""

import shlex
from collections import Counter
from collections.abc import Iterable

from rich import box
from rich.table import Table

from ratecard.build.run import BuildResult
from ratecard.cli.console import err, out
from ratecard.drift.needs_review import days_since
from ratecard.model import times
from ratecard.model.holds import holds_in, releasable
from ratecard.model.row import Day, FeedDocument
from ratecard.pipeline.ingest.claims import SourceState
from ratecard.pipeline.review.suggestions import page_findings

_SAMPLE = 10


def print_report(result: BuildResult, *, verbose: bool) -> None:
    outcome, previous, today = result.outcome, result.previous, times.today()
    state = outcome.state
    for name in result.passed_over:
        err.print(f"{name}: passed over a capture older than {state.sources[name].checked}")
    sources = [state.sources[name] for name in sorted(state.sources)]
    limit = None if verbose else _SAMPLE
    _print_sources(sources, today)
    _print_list("Skipped", [_skips(source) for source in sources if source.skipped], None)
    _print_list("Reported", [line for s in sources for line in _reports(s, verbose=verbose)], limit)
    _print_list(
        "Vendor pages (paste an entry into corrections.toml once you have checked it)",
        [f"{found.row}: {found.message}\n{found.entry}\n" for found in page_findings(state)],
        limit,
    )
    unneeded = [
        f"{correction.id}: expired, or the sources now agree" for correction in outcome.unneeded
    ]
    _print_list("Corrections no longer needed", unneeded, None)
    _print_holds(state.feed, previous, verbose=verbose)
    _print_list("Failed sources", [_failure(s, today) for s in sources if s.error], None)
    _print_totals(state.feed)


def _print_sources(sources: list[SourceState], today: Day) -> None:
    table = Table("source", "status", "data from", box=box.SIMPLE_HEAD, show_edge=False)
    for heading in ("days old", "mapped", "skipped", "reported"):
        table.add_column(heading, justify="right")
    for source in sources:
        counts = (
            source.mapped,
            sum(source.skipped.values()),
            sum(map(len, source.reported.values())),
        )
        table.add_row(
            source.info.name,
            "failed" if source.error else "ok",
            source.checked or "never",
            str(days_since(source.checked, today)) if source.checked else "",
            *(f"{count:,}" for count in counts),
            style="red" if source.error else None,
        )
    out.print(table)


def _skips(source: SourceState) -> str:
    reasons = Counter(source.skipped).most_common()
    return f"{source.info.name}: {'; '.join(f'{count:,} {why}' for why, count in reasons)}"


def _reports(source: SourceState, *, verbose: bool) -> Iterable[str]:
    for reason, keys in sorted((source.reported | source.remarks).items()):
        shown = keys if verbose else keys[:3]
        more = f" and {len(keys) - len(shown):,} more" if shown != keys else ""
        yield f"{source.info.name}: {', '.join(shown)}{more}: {reason}"


def _failure(source: SourceState, today: Day) -> str:
    line = f"{source.info.name}: {source.error}."
    if not source.checked:
        return f"{line} It has never been read."
    age = days_since(source.checked, today)
    line += f" Its prices of {source.checked} stand ({age} day{'s' * (age != 1)} old)."
    return f"{line} If real: ratecard accept {source.info.name}" if source.refused_size else line


def _print_holds(feed: FeedDocument, previous: FeedDocument, *, verbose: bool) -> None:
    holds, before = holds_in(feed), holds_in(previous)
    new = {name for name, hold in holds.items() if hold != before.get(name)}
    lines = [
        f"{name}: {hold['reason']} ({hold['source']}). "
        + ("The old price stands" if name in feed["models"] else "Left out")
        + (f" until {hold['releases']}" if "releases" in hold else "")
        + (f". To release: ratecard accept {shlex.quote(name)}" if releasable(hold) else ".")
        for name, hold in sorted(holds.items())
        if verbose or name in new
    ]
    title = f"Held for review: {len(new):,} new, {len(holds) - len(new):,} from before"
    _print_list(title, lines, None if verbose else 2 * _SAMPLE)
    if holds and not lines:
        out.print(f"\n{title} (--verbose lists them)", style="bold")


def _print_totals(feed: FeedDocument) -> None:
    rows = list(feed["models"].values())
    statuses = Counter(row["status"] for row in rows).most_common()
    sellers = len({row["seller"] for row in rows})
    out.print(
        f"\nFeed of {feed['date']}: {len(rows):,} rows from {sellers:,} sellers", style="bold"
    )
    out.print(f"  {', '.join(f'{count:,} {status}' for status, count in statuses)}")
    live_bare = [row for row in rows if not row["resale"] and row["status"] != "retired"]
    for label, group in (("all rows", rows), ("live bare rows", live_bare)):
        bases = Counter(row.get("as_of_basis", "undated") for row in group).most_common()
        if bases:
            shares = ", ".join(f"{count / len(group):.1%} {basis}" for basis, count in bases)
            out.print(f"  as_of of {len(group):,} {label}: {shares}")


def _print_list(title: str, lines: list[str], limit: int | None) -> None:
    if lines:
        out.print(f"\n{title}", style="bold")
    for line in lines[:limit]:
        out.print(f"  {line}")
    if limit and len(lines) > limit:
        out.print(f"  and {len(lines) - limit:,} more (--verbose lists them)")
