"""What the labs' deprecation pages share: tables of models, dates and replacements."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from ratecard.model.observation import (
    Finding,
    ModelFacts,
    Problem,
    Skipped,
    SourceError,
    StatedFacts,
)
from ratecard.model.row import Day
from ratecard_sources.common.markdown import Table, blocks, check_width, text_of

# Reads a row's cells, by column role, as the facts of each model that it names.
RowReader = Callable[[dict[str, str]], dict[str, StatedFacts]]

_ROLES = {
    "ends": re.compile(r"(?:tentative )?(?:shutdown|retirement) date"),
    "model": re.compile(r"(?:api |deprecated |legacy )?model(?: name| snapshot| / system)?|system"),
    "successor": re.compile(r"(?:recommended replacement|substitute)\b.*"),
    "released": re.compile("release date"),
}
_HYPHENS = str.maketrans("\u2010\u2011", "--")
_ID = re.compile(r"[a-z][a-z0-9.:-]*")
_LIST_WORDS = {"and", "or", "including", "which", "point", "points", "to", "this", "snapshot"}
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
_WRITTEN_DAY = re.compile(r"([a-z]{3})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})")
_NO_DATE = re.compile(
    r"-*|—|n/a|tb[ad]|no shutdown date.*|(?:not? (?:sooner|earlier) than|at (?:the )?earliest) .*"
)


def read_page(page: str, seller: str, read_row: RowReader) -> list[Finding]:
    """A page lists its newest announcement first, so a model's first row gives its date."""
    findings: list[Finding] = []
    models: dict[str, StatedFacts] = {}
    unread: set[str] = set()  # An older row must not speak for a newer one that is unreadable.
    for header, row in _rows(page.translate(_HYPHENS)):
        cells = dict(zip(header, row, strict=False))
        key = text_of(cells.get("model") or row[0])
        try:
            check_width(row, header)
            stated = read_row(cells) if "model" in cells else {}
        except ValueError as error:
            findings.append(Problem(key, str(error)))
            unread.update(_ID.findall(key))
            continue
        if not stated:
            findings.append(Skipped(key, "not a model"))
        for name in stated.keys() - unread:
            first = models.setdefault(name, stated[name])
            if first.get("shutdown_on") == stated[name].get("shutdown_on"):
                models[name] = stated[name] | first
    if not models:
        raise SourceError("no table of models and their shutdown dates")
    return [*findings, *(ModelFacts(seller, name, name, models[name]) for name in sorted(models))]


def _rows(page: str) -> Iterator[tuple[list[str], list[str]]]:
    for block in blocks(page):
        if isinstance(block, Table):
            header = [_role(text_of(cell).lower()) for cell in block.header]
            if "ends" in header:
                yield from ((header, row) for row in block.rows)


def _role(column: str) -> str:
    return next((role for role, names in _ROLES.items() if names.fullmatch(column)), column)


def models_in(cell: str) -> list[str]:
    """List the models that a row is about. Words beside them may mean that only a feature ends."""
    names = _ids_in(cell)
    beside = text_of(re.sub("`[^`]*`", "", cell)) if cell.startswith("`") else ""
    if names and not _LIST_WORDS.issuperset(re.findall(r"\w+", beside.lower())):
        raise ValueError("words beside the model's id that may limit the shutdown")
    return names


def _ids_in(cell: str) -> list[str]:
    """List the ids in a cell. Endpoints, headers and prose have none, even if they quote one."""
    quoted = re.findall("`([^`]*)`", cell) if cell.startswith("`") else [text_of(cell)]
    return [name for text in quoted if _ID.fullmatch(name := text.strip(" *"))]


def day_in(cell: str) -> Day | None:
    text = text_of(cell).lower().rstrip("* ")
    if _NO_DATE.fullmatch(text):
        return None
    try:
        if written := _WRITTEN_DAY.fullmatch(text):
            return date(int(written[3]), _MONTHS[written[1]], int(written[2])).isoformat()
        return date.fromisoformat(text).isoformat()
    except (KeyError, ValueError):
        raise ValueError(f"unreadable date {text!r:.60}") from None


def lifecycle(cells: dict[str, str]) -> StatedFacts:
    """Read a row's shutdown date and the first of its replacements."""
    facts: StatedFacts = {}
    if day := day_in(cells["ends"]):
        facts["shutdown_on"] = day
    if replacements := _ids_in(cells.get("successor", "")):
        facts["successor"] = replacements[0]
    return facts
