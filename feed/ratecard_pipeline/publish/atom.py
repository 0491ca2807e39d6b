"""The Atom files, and what their entries say."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode, urljoin
from uuid import NAMESPACE_URL, uuid5

from jinja2 import Environment, PackageLoader, Template

from ratecard.drift.change_sections import kind_of, price_of
from ratecard.drift.rate_changes import changes_text
from ratecard.drift.records import About, DatedChange, Shutdown, WordedRepair
from ratecard.drift.shutdowns import SOON_DAYS
from ratecard.model.row import Day, Header
from ratecard.model.times import days_after
from ratecard.text import printable
from ratecard.wording.changes import repair_days
from ratecard.wording.facts import next_model_text
from ratecard.wording.prices import UNITS_NOTE

_ENTRIES_KEPT = 500
_LINES_PER_ENTRY = 25
_RATES_PER_LINE = 4
# In the order in which an entry lists them.
_KINDS = {
    "seller": "repriced",
    "reported": "reportedly repriced",
    "shutdown": "given a shutdown date",
    "correction": "corrected in our data",
    "repair": "repaired in our history",
    "added": "added",
    "retired": "retired",
}

Line = tuple[Day, About, str, str]  # the day, the row, one of _KINDS, and the detail


class Entry(NamedTuple):
    name: str  # what its id is made from
    seller: str
    updated: Day
    title: str
    lines: list[str]
    path: str  # of the page that says more
    footnote: str = ""


def document(header: Header, path: str, title: str, entries: Sequence[Entry]) -> bytes:
    url = header.get("url")
    root = urljoin(url, ".") if url else "../" * path.count("/")
    fields = {"url": url, "root": root, "date": header["date"], "path": path, "title": title}
    return _template().render(fields, entries=entries[:_ENTRIES_KEPT]).encode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        finalize=printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["urn"] = _urn
    return environment.get_template("atom.xml.j2")


def _urn(name: str) -> str:
    """Ids leave the address out, so that readers see nothing as new when a feed moves."""
    return uuid5(NAMESPACE_URL, f"ratecard:{printable(name)}").urn


def by_day(
    changes: list[DatedChange], shutdowns: list[Shutdown], repairs: list[WordedRepair]
) -> list[Entry]:
    """Give one entry per seller and day, newest first, so that a bulk import floods no reader."""
    lines: list[Line] = [(_published(c), c, kind_of(c), _change_detail(c)) for c in changes]
    lines += [(one["date"], one, "shutdown", _shutdown_detail(one)) for one in shutdowns]
    # The repair that a backdated change causes is no second piece of news.
    told = {(change["id"], change["date"], _published(change)) for change in changes}
    for one in repairs:
        if (one["id"], one["from"], one["on"]) not in told:
            rates = changes_text(one["moves"], _RATES_PER_LINE)
            lines.append((one["on"], one, "repair", f"{repair_days(one)}, {rates} ({one['says']})"))
    lines.sort(key=lambda line: (line[0], not line[1]["resale"]), reverse=True)
    days: defaultdict[tuple[Day, str], list[tuple[str, str]]] = defaultdict(list)
    for day, row, kind, detail in lines:
        days[day, row["seller"]].append((kind, f"{row['id']} {_KINDS[kind]}: {detail}"))
    return [_entry(day, seller, its_lines) for (day, seller), its_lines in days.items()]


def _published(change: DatedChange) -> Day:
    """A reader would miss a line that is added to the entry of a day long past."""
    return max(change["date"], change["changed"]["on"] if "changed" in change else "")


def _entry(day: Day, seller: str, lines: list[tuple[str, str]]) -> Entry:
    order = list(_KINDS)
    lines.sort(key=lambda line: order.index(line[0]))
    counts = Counter(kind for kind, _ in lines)
    summary = ", ".join(f"{count:,} {_KINDS[kind]}" for kind, count in counts.items())
    shown, path = [text for _, text in lines[:_LINES_PER_ENTRY]], f"changes/{seller}.json"
    title = f"{seller}: {shown[0] if len(lines) == 1 else summary}"
    if len(lines) > len(shown):
        shown.append(f"and {len(lines) - len(shown):,} more in {path}")
    page = f"changes.html?{urlencode({'seller': seller})}"
    return Entry(f"{seller}/{day}", seller, day, title, shown, page, f"{UNITS_NOTE}.")


def _change_detail(change: DatedChange) -> str:
    if "moves" in change:
        rates = changes_text(change["moves"], _RATES_PER_LINE)
        return f"{rates} from {change['date']} ({change['says']})"
    return f"{price_of(change)} (source: {change['source']})"


def _shutdown_detail(shutdown: Shutdown) -> str:
    moved = f", moved from {shutdown['was']}" if shutdown["was"] else ""
    parts = (shutdown["shutdown_on"] + moved, next_model_text(shutdown))
    return f"{'; '.join(filter(None, parts))} (source: {shutdown['source']})"


def ending_soon(shutdowns: Iterable[Shutdown], today: Day) -> list[Entry]:
    """Give one entry per model, labs first. A date that moves makes a new entry."""
    soon = (one for one in shutdowns if today <= one["shutdown_on"] <= days_after(today, SOON_DAYS))
    return [
        Entry(
            f"shutdown/{one['id']}/{one['shutdown_on']}",
            one["seller"],
            max(one.get("date", ""), days_after(one["shutdown_on"], -SOON_DAYS)),
            f"{one['id']} shuts down on {one['shutdown_on']}",
            [f"{one['id']} shuts down at {one['seller']} on {_shutdown_detail(one)}"],
            f"model.html?{urlencode({'id': printable(one['id'])})}",
        )
        for one in sorted(soon, key=lambda one: one["resale"])
    ]
