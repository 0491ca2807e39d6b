"""The logs that a command is given, read with progress shown."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, NoReturn

import typer

from ratecard.cli.console import err, fail
from ratecard.errors import InvalidTime, LogError
from ratecard.text import printable

if TYPE_CHECKING:
    from ratecard.logs.unpriced import Unpriced

LogsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="LOG...",
        help="Files or folders of JSON Lines, JSON, CSV or Parquet; - is standard input.",
    ),
]
LogFormatOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Read every log in this format, such as calls.")
]
ModelOption = Annotated[str | None, typer.Option(help="The model of records that name none.")]
TierOption = Annotated[str | None, typer.Option(help="The tier of records that name none.")]
RegionOption = Annotated[str | None, typer.Option(help="The region of records that name none.")]

_WORTH_A_BAR = 1 << 23  # bytes


def named(logs: Sequence[str] | None) -> Sequence[str]:
    if not logs and sys.stdin.isatty():
        fail("name a log, or pipe one in", 2)
    return logs or ["-"]


@contextmanager
def reading_logs() -> Iterator[None]:
    """A log that cannot be read ends the command."""
    # Rows are short-lived and make no cycles; looking for some takes a fifth of the time.
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    except (LogError, InvalidTime) as error:
        fail(error, 2)
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def with_progress(path: str) -> Iterator[BinaryIO]:
    from ratecard.logs.logs import open_log

    with open_log(path) as stream:
        size = Path(path).stat().st_size if Path(path).is_file() else 0
        if not err.is_terminal or size < _WORTH_A_BAR:
            yield stream
            return
        from rich.markup import escape
        from rich.progress import wrap_file

        with wrap_file(
            stream, size, description=escape(printable(path)), console=err, transient=True
        ) as shown:
            yield shown


def finish(unpriced: "Unpriced") -> NoReturn:
    """Say what was not priced, and exit 1 if anything was not."""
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
