"""A source's own entry for a price, as it was served: a JSON object, or a table's row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from ratecard.model.observation import JOINED, SourceError
from ratecard_sources.common.source import Capture, Entry, Source

_CHILDREN = msgspec.json.Decoder(
    dict[str, msgspec.Raw] | list[msgspec.Raw] | str | float | bool | None
)
_NAMING_FIELDS = ("id", "provider", "meterName")


def entries_of(source: Source, capture: Capture, keys: Sequence[str]) -> list[Entry]:
    """Find the entries behind observations' keys. A key that the capture lacks gets none."""
    by_key: dict[str, list[Entry]] = defaultdict(list)
    for entry in dict.fromkeys(source.entries(capture)):  # one row may price two models
        by_key[entry.key].append(entry)
    return [
        entry._replace(key=key)
        for key in dict.fromkeys(keys)
        for part in ([key] if key in by_key else key.split(JOINED))
        for entry in by_key.get(part, ())
    ]


def json_entries(path: str, capture: Capture, joiner: str = "/") -> Iterator[Entry]:
    """List the values at a path such as `*/models/*`. Each `*` adds a name to the key."""
    for document, body in capture.documents.items():
        try:
            for names, line, text in _walk(body.removeprefix(b"\xef\xbb\xbf"), 1, path.split("/")):
                yield Entry(joiner.join(names), document, line, text.decode())
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise SourceError(f"{document} is not valid JSON: {error}") from error


def _walk(text: bytes, line: int, steps: list[str]) -> Iterator[tuple[list[str], int, bytes]]:
    if not steps:
        yield [], line, text
        return
    children = _CHILDREN.decode(text)
    if isinstance(children, dict):
        named = [(name, bytes(raw)) for name, raw in children.items()]
    else:
        items = map(bytes, children if isinstance(children, list) else ())
        named = [(_name_of(item), item) for item in items]
        steps = steps[steps.index("*") :]  # some lists come bare, with no `data` around them
    start = end = 0
    for name, child in named:
        found = max(text.find(child, end), start)
        line, start, end = line + text.count(b"\n", start, found), found, found + len(child)
        if steps[0] in ("*", name):
            for names, its_line, value in _walk(child, line, steps[1:]):
                yield [name, *names] if steps[0] == "*" else names, its_line, value


def _name_of(item: bytes) -> str:
    fields = msgspec.json.decode(item, type=dict[str, msgspec.Raw]) if item[:1] == b"{" else {}
    names = (msgspec.json.decode(fields[field]) for field in _NAMING_FIELDS if field in fields)
    return str(next(names, ""))
