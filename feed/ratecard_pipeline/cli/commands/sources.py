"""`ratecard sources`: list the sources, or try each one."""

from typing import TYPE_CHECKING, Annotated

import typer

from ratecard.cli.console import out, print_json
from ratecard.cli.feed_option import JsonOption
from ratecard.cli.tables import print_table
from ratecard.text import printable
from ratecard_pipeline.cli import options

if TYPE_CHECKING:
    from ratecard_pipeline.check import Check

app = typer.Typer()

_REASONS_SHOWN = 3


@app.command()
def sources(
    check: Annotated[
        bool, typer.Option("--check", help="Read each source and compare it with the store.")
    ] = False,
    store: options.Store = options.DEFAULT_STORE,
    only: options.Only = None,
    without: options.Without = None,
    captures: options.Captures = None,
    source_url: options.SourceUrl = None,
    region: options.Region = None,
    record: options.Record = None,
    deadline: options.Deadline = options.DEFAULT_DEADLINE,
    max_mb: options.MaxMb = options.DEFAULT_MAX_MB,
    verbose: options.Verbose = False,
    as_json: JsonOption = False,
) -> None:
    """List the sources. With --check, read them and write nothing; exits 1 if any fails."""
    from ratecard_pipeline import check as checking
    from ratecard_pipeline.cli import source_options
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.run import writing_to
    from ratecard_pipeline.store import files

    if not check and (record or captures or source_url):
        raise typer.BadParameter("--record, --captures and --source-url go with --check")
    chosen = source_options.chosen_sources(only, without)
    with reported(), writing_to():
        stored = files.load(store)
        if not check:
            read_on = {name: log.date or None for name, log in stored.logs.items()}
            rows = [(n, s.info.license, read_on.get(n), s.info.url) for n, s in chosen.items()]
            if as_json:
                fields = ("source", "license", "checked", "url")
                print_json({"sources": [dict(zip(fields, row, strict=True)) for row in rows]})
            else:
                cells = ([value or "never" for value in row] for row in rows)
                print_table(("source", "licence", "last read", "address"), cells, ())
            return
        answers = source_options.answers_of(
            chosen, captures, source_url, region, deadline, max_mb, record
        )
        checks = list(checking.checks(stored, answers))
    if as_json:
        print_json({"sources": [one._asdict() for one in checks]})
    else:
        _print_checks(checks, None if verbose else _REASONS_SHOWN)
    raise typer.Exit(1 if any(one.error for one in checks) else 0)


def _print_checks(checks: "list[Check]", most: int | None) -> None:
    headings = ("source", "read", "joined", "agreeing", "unit prices", "facts", "unread", "")
    rows = (
        [
            one.source,
            *("-" if one.error else f"{count:,}" for count in one[2:8]),
            "failed" if one.error else "",
        ]
        for one in checks
    )
    print_table(headings, rows, range(1, 7))
    for one in checks:
        asked = (f"needs a decision: {text}" for text in one.decisions)
        lines = [one.error] if one.error else [*asked, *one.reasons[:most]]
        if hidden := len(one.reasons) - len(one.reasons[:most]):
            lines.append(f"and {hidden:,} more kinds; --verbose lists them")
        for line in lines:
            out.print(printable(f"{one.source}: {line}"))
