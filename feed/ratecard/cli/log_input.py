"""The logs that a command is given, read with progress shown."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, NoReturn

import typer

from ratecard.cli.console import err, fail
from ratecard.errors import LogError
from ratecard.text import printable

if TYPE_CHECKING:
    from ratecard.logs.records import Problem, Record
    from ratecard.logs.unpriced import Unpriced

LogsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="LOG...", help="JSON Lines or CSV, gzipped or not; - is standard input."
    ),
]
ModelOption = Annotated[str | None, typer.Option(help="The model of records that name none.")]
TierOption = Annotated[str | None, typer.Option(help="The tier of records that name none.")]
RegionOption = Annotated[str | None, typer.Option(help="The region of records that name none.")]


def field_names(by: Sequence[str] | None) -> list[str]:
    """Read `--by`, which may be repeated or hold commas."""
    return [name.strip() for group in by or () for name in group.split(",") if name.strip()]


def read_logs(
    names: Sequence[str] | None, add: "Callable[[str, Iterator[Record | Problem]], None]"
) -> None:
    """Pass each log's name and records to `add`. A log that cannot be read ends the command."""
    try:
        for name, records in _open_logs(names):
            add(name, records)
    except LogError as error:
        fail(error, 2)


def _open_logs(names: Sequence[str] | None) -> "Iterator[tuple[str, Iterator[Record | Problem]]]":
    """Give each log's name and records. Read them before asking for the next."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    from ratecard.logs.reader import read_log

    if not names and sys.stdin.isatty():
        fail("name a log, or pipe one in", 2)
    for name in names or ():
        if name != "-" and not Path(name).exists():
            fail(f"cannot read {name}: no such file", 2)
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    for name in names or ["-"]:
        progress = Progress(*columns, console=err, transient=True, disable=not err.is_terminal)
        with ExitStack() as stack:
            try:
                stream: BinaryIO = (
                    sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
                )
            except OSError as error:
                fail(f"cannot read {name}: {error.strerror}", 2)
            if name != "-" and Path(name).is_file():
                stream = progress.wrap_file(stream, Path(name).stat().st_size, description=name)
            else:
                name = "standard input" if name == "-" else name
                progress.add_task(name, total=None)
            if err.is_terminal:
                stack.enter_context(progress)
            yield name, read_log(stream, name)


def finish(unpriced: "Unpriced", *, any_priced: bool) -> NoReturn:
    """Say what was not priced, and exit 1 if anything was not."""
    if not (any_priced or unpriced.count):
        err.print("warning: the log holds no records", style="yellow")
    if unpriced.count:
        err.print(f"Rows not priced, and missing from the total: {unpriced.count:,}", style="red")
    for entry in unpriced.causes():
        places = "; ".join(
            f"{log}, line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
            for log, lines in entry.lines.items()
        )
        more = entry.count - sum(map(len, entry.lines.values()))
        err.print(printable(f"  {entry.count:,} × {entry.cause}: {entry.detail}"))
        err.print(printable(f"    {places}{f' and {more:,} more' if more else ''}"))
    raise typer.Exit(1 if unpriced.count else 0)
