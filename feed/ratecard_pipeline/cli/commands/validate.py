"""`ratecard validate`: the schema and the feed gates, on a file."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ratecard.cli.console import fail, out
from ratecard.errors import FeedError
from ratecard.feedfile.checksum import verify_checksum, without_repeats

app = typer.Typer()
_MAX_BYTES = 256_000_000


@app.command()
def validate(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    against: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="The feed before it, for the canary and shrinking gates.",
        ),
    ] = None,
) -> None:
    """Check a feed or pin against its schema, the feed gates and its hash. Exits 1 if it fails."""
    from ratecard.feedfile.schemas import schema_faults
    from ratecard.model.times import today
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.errors import FeedRefused
    from ratecard_pipeline.feed_gates import feed_faults

    feed, previous = _read(file), _read(against) if against else {}
    if against and (fault := next(schema_faults(previous, "prices"), None)):
        fail(f"{against} is not a feed: {fault}")
    with reported(f" in {file}"):
        if faults := feed_faults(feed, previous, today()):
            raise FeedRefused(faults)
    try:
        verify_checksum(feed, str(file))
    except FeedError as error:
        fail(error)
    out.print(f"{file} is valid: {len(feed['models']):,} rows, dated {feed['date']}")


def _read(path: Path) -> Any:
    if path.stat().st_size > _MAX_BYTES:
        fail(f"{path} is over the limit of {_MAX_BYTES:,} bytes")
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        fail(f"{path} is not valid JSON: {error}")
