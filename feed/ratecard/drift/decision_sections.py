"""The report's tables of what is unsettled."""

import re
from collections.abc import Iterator, Sequence

from ratecard.drift.escaping import command, prose, quoted
from ratecard.drift.layout import FEW, Cells, Section
from ratecard.drift.rate_changes import rate_changes, rate_name, repriced
from ratecard.drift.report import Drift
from ratecard.model.row import OpenQuestion, Stated
from ratecard.wording.prices import brief_price, listed


def decision_sections(drift: Drift, store: str | None) -> Iterator[Section]:
    yield question_table("New questions", [one for one in drift.questions if one["new"]], store)
    failed = sorted(drift.sources, key=lambda one: (one["state"] != "failed", not one.get("new")))
    sources: list[Cells] = [
        [quoted(one["name"]), prose(one["checked"] or "never"), prose(one.get("error", "stale"))]
        for one in failed
    ]
    new = sum(one.get("new", False) for one in failed)
    yield Section("Failed or stale sources", ["Source", "Last read", "Why"], sources, min(FEW, new))
    asked = {question["id"] for question in drift.questions if question["new"]}
    held: list[Cells] = [
        [
            quoted(hold["id"]),
            quoted(f"{hold['reason']} ({hold['source']})"),
            "old price" if hold["published"] else "left out",
            prose(hold.get("releases", "")),
        ]
        for table in drift.tables
        for hold in table["held"]
        if hold["new"] and hold["id"] not in asked
    ]
    yield Section("Changes that wait", ["Model", "Why", "Meanwhile", "At least until"], held)


def question_table(title: str, questions: Sequence[OpenQuestion], store: str | None) -> Section:
    rows: list[Cells] = [
        [
            quoted(one["id"]),
            "sources disagree" if one["kind"] == "dispute" else prose(one["reason"], 400),
            _stated(one.get("published"), one.get("proposed")),
            _stated(one.get("proposed"), one.get("published")),
            _link(one.get("page", "")),
            _answer(one, store),
        ]
        for one in questions
    ]
    headings = ["Model or source", "Why", "Published", "Proposed", "Seller's page"]
    return Section(title, [*headings, "To take the proposal"], rows, FEW)


def _answer(question: OpenQuestion, store: str | None) -> str:
    if question["kind"] == "hold" and "proposed" not in question:
        return "no usable price: add a correction"
    # Accepting a dispute keeps the published price, unless another source is named.
    take = question["proposed"]["sources"][0] if question["kind"] == "dispute" else ""
    return command(question["id"], store, take)


def _stated(price: Stated | None, other: Stated | None) -> str:
    """Write a price in brief, or the rates that differ where that would look like the other."""
    if not price:
        return ""
    text = brief_price(price)
    if other and brief_price(other) == text:
        moves = filter(repriced, rate_changes(other, price))
        text = ", ".join(f"{rate_name(move)} {move['new']}" for move in moves) or text
    return prose(f"{text}, by {listed(price['sources'])} since {price['since']}", 400)


def _link(url: str) -> str:
    """Leave an address for GitHub to link only if it holds nothing else that GitHub acts on."""
    is_plain = re.fullmatch(r"https://[a-z0-9./-]+", url, re.IGNORECASE) and quoted(url) == url
    return url if is_plain else quoted(url)
