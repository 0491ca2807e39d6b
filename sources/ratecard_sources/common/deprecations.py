"""What the labs' deprecation pages share: tables of models, dates and replacements."""

import re
from collections.abc import Callable
from dataclasses import replace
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
from ratecard.text import without_secrets
from ratecard_sources.common.markdown import Table, blocks, check_width, hidden_tables, text_of
from ratecard_sources.common.pages import Written, page_source
from ratecard_sources.common.source import Source
from ratecard_sources.common.wording import DAY, iso_day

ByModel = dict[str, StatedFacts]
# Gives the facts of a row's models. It gets their names and facts, the cells by role, and the page.
RowReader = Callable[[list[str], StatedFacts, dict[str, str], str], ByModel]

_ROLES = {
    "ends": re.compile(r"(?:tentative )?(?:shutdown|retirement) date"),
    "model": re.compile(
        r"(?:api |deprecated |legacy |affected )?model(?: name| snapshot| / system| or feature)?"
        r"|system|agent"
    ),
    "successor": re.compile(r"(?:(?:recommended|listed) replacement|substitute)\b.*"),
    "released": re.compile("release date"),
}
_HYPHENS = str.maketrans("\u2010\u2011", "--")
_ID = re.compile(r"[a-z][a-z0-9.:-]*")
_LIST_WORDS = {"and", "or", "including", "which", "point", "points", "to", "this", "snapshot"}
_TITLED = re.compile(r"([A-Z][\w. -]*) \((`.*`)\)")  # GPT-4o mini (`gpt-4o-mini-2024-07-18`)
_NOTES = re.compile(r"(?:\s|<[^>]*>|\*)*(?:Historical price\b.*|\((?:base GPT|Codex) models\))$")
_NO_DATE = re.compile(
    r"-*|—|n/a|tb[ad]|no shutdown date.*|(?:not? (?:sooner|earlier) than|at (?:the )?earliest) .*"
    r"|.* earliest estimate"
)


def deprecation_page(name: str, seller: str, url: str, read_row: RowReader) -> Source:
    source = page_source(name, seller, url, lambda page, day: _read(page, seller, read_row))
    return replace(source, info=replace(source.info, facts_only=True))


def _read(page: str, seller: str, read_row: RowReader) -> tuple[list[Finding], Written]:
    """A page lists its newest announcement first, so a model's first row gives its date."""
    page = page.translate(_HYPHENS)
    findings: list[Finding] = [*hidden_tables(page)]
    rows: list[tuple[str, str, str]] = []
    models: ByModel = {}
    unread: set[str] = set()  # An older row must not speak for a newer one that is unreadable.
    for table in (block for block in blocks(page) if isinstance(block, Table)):
        header = [_role(column) for column in table.columns]
        if not {"ends", "model"}.issubset(header):
            title = " | ".join(map(text_of, table.header))
            findings.append(Skipped(title, "a table with no models or no shutdown dates"))
            continue
        for row, written in table.rows:
            cells = dict(zip(header, row, strict=False))
            key = without_secrets(text_of(cells.get("model") or row[0]))
            try:
                check_width(row, header)
                names = _models_in(cells["model"])
                stated = read_row(names, _lifecycle(cells), cells, page) if names else {}
            except ValueError as error:
                findings.append(Problem(key, str(error)))
                unread.update(_ID.findall(key))
                continue
            if not stated:
                findings.append(Skipped(key, "not a model"))
            for name in sorted(stated.keys() - unread):
                rows.append((name, written, ""))
                first = models.setdefault(name, stated[name])
                if first.get("shutdown_on") == stated[name].get("shutdown_on"):
                    models[name] = stated[name] | first
    if not models:
        raise SourceError("no table of models and their shutdown dates")
    return [*findings, *(ModelFacts(seller, n, n, models[n]) for n in sorted(models))], rows


def _role(column: str) -> str:
    return next((role for role, names in _ROLES.items() if names.fullmatch(column)), column)


def _models_in(cell: str) -> list[str]:
    """List the models that a row is about. Words beside them may mean that only a feature ends."""
    cell = _NOTES.sub("", cell)
    if titled := _TITLED.fullmatch(cell):
        # The title is an id too, if what follows it is that id's snapshots.
        title, cell = titled[1].lower().replace(" ", "-"), titled[2]
        cell += f", `{title}`" if cell.startswith(f"`{title}-20") else ""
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
        written = re.fullmatch(DAY, text)
        return iso_day(*written.groups()) if written else date.fromisoformat(text).isoformat()
    except ValueError:
        raise ValueError(f"unreadable date {without_secrets(text)!r:.60}") from None


def _lifecycle(cells: dict[str, str]) -> StatedFacts:
    """Read a row's shutdown date and the first of its replacements."""
    facts: StatedFacts = {}
    if day := day_in(cells["ends"]):
        facts["shutdown_on"] = day
    if replacements := _ids_in(cells.get("successor", "")):
        facts["successor"] = replacements[0]
    return facts
