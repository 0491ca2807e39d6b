"""`ratecard validate`: the schema and the feed gates on a file, and a pin against its snapshot."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ratecard import FeedError, RatecardError
from ratecard.cli.console import fail, out
from ratecard.feedfile.checks import FLAT_SCHEMA, SCHEMA
from ratecard.feedfile.checksum import verify_checksum, without_repeats
from ratecard.feedfile.places import shown
from ratecard.feedfile.reader import Reader, parse
from ratecard.feedfile.upgrade import upgrade
from ratecard.model.price import Json
from ratecard.table import TIMEOUT
from ratecard.text import printable

app = typer.Typer()
_MAX_BYTES = 256_000_000


@app.command()
def validate(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    against: Annotated[
        str | None,
        typer.Option(
            "--against",
            "--feed",
            metavar="FILE|URL",
            help="For a feed, the file before it. For a pin, a feed that has its snapshot.",
        ),
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Do not follow a pin's URL.")] = False,
) -> None:
    """Check a feed's schema and gates, or a pin's seal and snapshot. Exits 1 if it fails."""
    from ratecard.feedfile.schemas import schema_faults
    from ratecard.model.times import today
    from ratecard.pins.trace import trace
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.errors import FeedRefused
    from ratecard_pipeline.feed_gates import feed_faults

    feed = _read(str(file))
    previous = _read(against) if against and "pin" not in feed else {}
    if previous and (fault := next(schema_faults(previous, "prices"), None)):
        fail(f"{against} is not a feed: {fault}")
    with reported(f" in {file}"):
        if faults := feed_faults(feed, previous, today()):
            raise FeedRefused(faults)
    verdict = f"{file} is valid: {len(feed['models']):,} rows, dated {feed['date']}"
    if "pin" in feed:
        snapshot = f"the snapshot {feed['pin']['snapshot']}"
        try:
            if trace(file, feed, against or (None if offline else feed.get("url"))):
                verdict += f", with the prices of {snapshot}"
            else:
                verdict += f". Its prices were NOT checked against {snapshot}: give --against"
        except RatecardError as error:
            fail(printable(f"{file} cannot be traced to {snapshot}: {error}"))
    out.print(verdict)


def _read(place: str) -> Json:
    """Give a file in today's form, if its seal holds. The schema says what else is wrong."""
    try:
        content = Reader(TIMEOUT, _MAX_BYTES).read(place)[0]
        document = parse(content, shown(place), object_pairs_hook=without_repeats)
        if not isinstance(document, dict) or not document:
            fail(f"{shown(place)} is not a feed: it holds no JSON object with fields")
        verify_checksum(document, shown(place))
    except FeedError as error:
        fail(error)
    if document.get("schema") == FLAT_SCHEMA:
        document["schema"] = SCHEMA
    with suppress(LookupError, TypeError, AttributeError):
        upgrade(document)
    return document
