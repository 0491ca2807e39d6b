"""`ratecard workflow`: the steps of the GitHub workflows, which ship and change with them."""

import typer

from ratecard import RatecardError
from ratecard.cli.console import fail

app = typer.Typer()


@app.command(hidden=True, context_settings={"allow_interspersed_args": False})
def workflow(words: list[str]) -> None:
    """Run a step of the GitHub workflows, at a checkout's root."""
    from ratecard_pipeline.github.steps import steps  # slow to import

    try:
        steps(words, prog_name="ratecard workflow")
    except (RatecardError, OSError) as error:
        fail(error)
