"""The open questions, as `ratecard review` prints them."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from ratecard.cli.console import out, print_section
from ratecard.model.price import price_from_json
from ratecard.model.row import OpenQuestion, Stated
from ratecard.text import printable
from ratecard.wording.prices import counted, listed, price_text, short_price
from ratecard_pipeline.cli.options import DEFAULT_STORE
from ratecard_pipeline.compare import differing, same_headline


def command(verb: str, name: str, store: Path) -> str:
    where = ["--store", str(store)] * (store != DEFAULT_STORE)
    return shlex.join(["ratecard", verb, *filter(None, [name]), *where])


def print_questions(questions: list[OpenQuestion], store: Path) -> None:
    out.print(counted(len(questions), "question"), style="bold")
    for one in questions:
        title = f"{one['id']} ({one['kind']}, since {one['since']}): {one['reason']}"
        print_section(printable(title), [*map(printable, _lines(one))])
    if questions:
        accept, reject = (command(verb, "ID", store) for verb in ("accept", "reject"))
        out.print(f"\nAnswer with `{accept}` or `{reject}`, and a --reason.")
    if any(one["kind"] == "dispute" for one in questions):
        out.print(
            "Either settles a dispute for the published price; `accept --take SOURCE` does not."
        )


def _lines(question: OpenQuestion) -> Iterator[str]:
    was, new = question.get("published"), question.get("proposed")
    for label, own, other in (("published", was, new), ("proposed", new, was)):
        if own:
            who = f"{listed(own['sources'])}, since {own['since']}"
            yield f"{label:<11}{_contested(own, other)} ({who})"
    if "page" in question:
        yield f"{'check at':<11}{question['page']}"


def _contested(own: Stated, other: Stated | None) -> str:
    ours, theirs = price_from_json(own), price_from_json(other) if other else {}
    rates = same_headline(ours, theirs) and differing(ours, theirs)
    return price_text(rates) if rates else short_price(ours)
