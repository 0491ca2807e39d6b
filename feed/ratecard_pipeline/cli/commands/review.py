"""`ratecard review`, `accept` and `reject`: the open questions, and a person's answers."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ratecard.cli.console import out, print_json
from ratecard.cli.feed_option import JsonOption
from ratecard.text import printable, without_secrets
from ratecard_pipeline.cli import options
from ratecard_pipeline.cli.build_errors import reported

app = typer.Typer()

Globs = Annotated[list[str], typer.Argument(metavar="GLOB...", help="Ids of rows or sources.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept with the decision.")]


@app.command()
def review(
    globs: Annotated[list[str] | None, typer.Argument(metavar="[GLOB]...")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also unwatched rows, and holds that end by themselves.")
    ] = False,
    store: options.Store = options.DEFAULT_STORE,
    as_json: JsonOption = False,
) -> None:
    """List the questions that wait for a person. It fetches and writes nothing."""
    from ratecard_pipeline.cli.question_report import print_questions
    from ratecard_pipeline.decisions import matching
    from ratecard_pipeline.run import replayed

    with reported(""):
        outcome = replayed(store)
    questions = [one.question for one in matching(outcome, globs or [], everything=everything)]
    if as_json:
        print_json({"date": outcome.date, "questions": questions})
    else:
        print_questions(questions, store)


@app.command()
def accept(
    globs: Globs,
    reason: Reason = "",
    take: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="Publish this dissenting source's price.")
    ] = None,
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Publish a held price, believe a doubted source, or let a disputed price stand."""
    _answer(store, globs, "accept", reason, take)


@app.command()
def reject(globs: Globs, reason: Reason = "", store: options.Store = options.DEFAULT_STORE) -> None:
    """Keep a proposed price out, for as long as its source repeats it."""
    _answer(store, globs, "reject", reason, None)


def _answer(
    folder: Path, globs: list[str], answer: Literal["accept", "reject"], why: str, take: str | None
) -> None:
    from ratecard_pipeline import decisions, run
    from ratecard_pipeline.store import files

    with reported(), run.writing_to(folder):
        store = files.load(folder)
        outcome, why = run.reconciled(store), without_secrets(why)
        if take:
            made = decisions.take(outcome, globs, take, why)
        else:
            made = decisions.decide(outcome, globs, answer, why)
        store.decisions += [decision for decision, _ in made]
        run.save(store, folder, run.reconciled(store))
    for line in dict.fromkeys(f"{decision.id}: {effect}" for decision, effect in made):
        out.print(printable(line))
    out.print(f"Saved in {folder}; `ratecard build` publishes it.")
