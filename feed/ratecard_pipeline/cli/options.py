"""Options that the commands which read sources or write a store have in common."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_STORE = Path("ratecard-store")
DEFAULT_MAX_MB = 64.0
DEFAULT_DEADLINE = 90.0

Store = Annotated[
    Path, typer.Option(metavar="DIR", file_okay=False, help="The folder that remembers.")
]
MaxMb = Annotated[float, typer.Option(min=0, help="Refuse a source's answer of more megabytes.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="List everything, not a sample.")]
Without = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Leave out this source and its prices, or a group: sellers, unlicensed. Repeatable.",
    ),
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Read this source or group only. Repeatable."),
]
SourceUrl = Annotated[
    list[str] | None, typer.Option(metavar="NAME=URL", help="Fetch a source from a mirror.")
]
Region = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=REGION", help="Read a cloud's catalog for this region."),
]
Captures = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="Fetch nothing; read each source's newest capture here.",
    ),
]
Record = Annotated[
    Path | None, typer.Option(metavar="DIR", file_okay=False, help="Keep the raw captures here.")
]
Deadline = Annotated[float, typer.Option(min=0, help="Seconds for all fetching.")]
