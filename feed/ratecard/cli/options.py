"""Options that the commands which write a store have in common."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_STORE = Path("ratecard-store")
DEFAULT_MAX_MB = 64.0

Store = Annotated[
    Path, typer.Option(metavar="DIR", file_okay=False, help="The folder that remembers.")
]
MaxMb = Annotated[float, typer.Option(min=0, help="Refuse a source's answer of more megabytes.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="List everything, not a sample.")]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Leave this source and its prices out. Repeatable."),
]
