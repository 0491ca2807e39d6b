"""An Atom document."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import urljoin
from uuid import NAMESPACE_URL, uuid5

from jinja2 import Environment, PackageLoader, Template

from ratecard.model.row import Day, Header
from ratecard.text import printable

_ENTRIES_KEPT = 500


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
