"""`ratecard workflow`: the steps of the GitHub workflows, which ship and change with them."""

import typer

from ratecard import RatecardError
from ratecard.cli.console import fail, out

app = typer.Typer()


@app.command(hidden=True, context_settings={"allow_interspersed_args": False})
def workflow(words: list[str]) -> None:
    """Run a step of the GitHub workflows, at a checkout's root, and print what it returns."""
    # Slow to import.
    from ratecard_pipeline.github import captures, health, questions, releases, update
    from ratecard_pipeline.github.pin_update import propose_pin

    steps = typer.Typer(result_callback=out.print, pretty_exceptions_enable=False)
    updating = (update.resume, update.build, captures.keep, update.propose, questions.ask)
    for step in (*updating, health.check, releases.prepare, releases.release, propose_pin):
        steps.command()(step)
    try:
        steps(words, prog_name="ratecard workflow")
    except (RatecardError, OSError) as error:
        fail(error)
