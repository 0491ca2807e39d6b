"""What `--verbose` adds to a build's report: how each source was read, and the feed's shares."""

from collections import Counter
from collections.abc import Iterator

from rich import box
from rich.table import Table

from ratecard.cli.console import out, print_section
from ratecard.feedfile.staleness import age_in_days
from ratecard.model.row import FeedDocument
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.store.state import State


def print_details(state: State) -> None:
    sources = [state.sources[name] for name in sorted(state.sources)]
    out.print(_table(sources))
    print_section("Skipped", [_skips(source) for source in sources if source.skipped])
    print_section("Reported", [line for source in sources for line in _reports(source)])
    print_section("Rows", list(_shares(state.feed)))
    out.print()


def _table(sources: list[SourceState]) -> Table:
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
            "unread" if not source.checked else "failed" if source.error else "ok",
            source.checked or "never",
            str(age_in_days(source.checked)) if source.checked else "",
            *(f"{count:,}" for count in counts),
            style="red" if source.error else None,
        )
    return table


def _skips(source: SourceState) -> str:
    reasons = Counter(source.skipped).most_common()
    return f"{source.info.name}: {'; '.join(f'{count:,} {why}' for why, count in reasons)}"


def _reports(source: SourceState) -> Iterator[str]:
    for reason, keys in sorted((source.reported | source.remarks).items()):
        yield f"{source.info.name}: {', '.join(keys)}: {reason}"


def _shares(feed: FeedDocument) -> Iterator[str]:
    rows = list(feed["models"].values())
    statuses = Counter(row["status"] for row in rows).most_common()
    yield ", ".join(f"{count:,} {status}" for status, count in statuses)
    live_bare = [row for row in rows if not row["resale"] and row["status"] != "retired"]
    for label, group in (("rows", rows), ("live bare rows", live_bare)):
        bases = Counter(row.get("as_of_basis", "undated") for row in group).most_common()
        if bases:
            shares = ", ".join(f"{count / len(group):.1%} {basis}" for basis, count in bases)
            yield f"as_of of {len(group):,} {label}: {shares}"
