"""The store's folder: the log, what people wrote, and the feed that follows from them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from msgspec import json, toml

from ratecard.feedfile.feed import COMPANIONS
from ratecard.feedfile.layout import compact, dump_lines
from ratecard.model.price import Json
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import Decision, Opening, Record, Store, Watch
from ratecard_pipeline.store import corrections
from ratecard_pipeline.store.log_file import DAMAGE, dump_log, dump_records, read_log, read_records
from ratecard_pipeline.store.migrate import OLD_FILES, migrated

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the bundled store in the package. In a checkout it stands beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "store"
_FORMAT = "ratecard-store/2"
_INDEX, _DECISIONS, _OPENINGS = "store.json", "decisions.jsonl", "openings.jsonl"
_CORRECTIONS, _WATCH = "corrections.toml", "watch.toml"
_TEMPLATES = {
    _CORRECTIONS: corrections.TEMPLATE,
    _WATCH: """\
# The rows that may ask a person. Other rows follow the rules, and ask nothing.
established = true  # the labs' own rows, and those of established hosts
rows = []           # more ids or globs, such as "acme/*"
ignore = []         # ids or globs that never ask
""",
    ".gitignore": ".lock\n.staging/\n.ready/\n",
}


class _Index(Record, frozen=True):
    schema: str
    sources: list[str]  # so that a lost log is noticed


def exists(folder: Path) -> bool:
    return any((folder / name).exists() for name in (_INDEX, "log", "observations", "prices.json"))


def load(folder: Path, *, seeded: bool = True) -> Store:
    """Read a store of any release. One that does not exist yet starts as the bundled one."""
    origin = folder if exists(folder) or not seeded else BUNDLED
    if (origin / "observations").is_dir() and not (origin / _INDEX).exists():
        store = migrated(origin)
    else:
        store = _evidence_in(origin) if exists(origin) else Store()
    store.documents = {one.stem: one.read_bytes() for one in origin.glob("documents/*.json")}
    if path := _written(_CORRECTIONS, folder, origin):
        store.corrections = _read(path, corrections.read_corrections, "")
    if path := _written(_WATCH, folder, origin):
        store.watch = _read(path, _read_watch, "")
    return store


def _written(name: str, *folders: Path) -> Path | None:
    return next((folder / name for folder in folders if (folder / name).exists()), None)


def _read_watch(content: bytes) -> Watch:
    return toml.decode(content.decode("utf-8-sig"), type=Watch)


def _evidence_in(folder: Path) -> Store:
    try:
        index = _read(folder / _INDEX, json.Decoder(_Index).decode, "; restore it")
        if index.schema != _FORMAT:
            raise BuildError(
                f"{folder / _INDEX} has format {index.schema}; this release reads {_FORMAT}"
            )
        return Store(
            {name: read_log(folder / "log" / f"{name}.jsonl") for name in index.sources},
            read_records(folder / _DECISIONS, Decision),
            read_records(folder / _OPENINGS, Opening),
        )
    except FileNotFoundError as error:
        raise BuildError(
            f"{error.filename} is missing; restore it, or name another store"
        ) from error


def _read(path: Path, decode: Callable[[bytes], T], advice: str) -> T:
    try:
        return decode(path.read_bytes())
    except DAMAGE as error:
        raise BuildError(f"{path}: {error}{advice}") from error


def feed_files(documents: Mapping[str, Json]) -> dict[str, bytes]:
    """Give prices.json and the files beside it, in the order in which a snapshot is hashed."""
    names = {"prices": "prices.json"} | {key: one.file for key, one in COMPANIONS.items()}
    return {name: dumped(documents[key]) for key, name in names.items()}


def changes(store: Store, folder: Path) -> dict[str, bytes | None]:
    """Give the changes that make `folder` hold `store`. The files that people write are left."""
    old = (path for pattern in OLD_FILES for path in folder.glob(pattern))
    found: dict[str, bytes | None] = {path.relative_to(folder).as_posix(): None for path in old}
    found[_INDEX] = json.format(json.encode(_Index(_FORMAT, sorted(store.logs)))) + b"\n"
    found |= {f"log/{name}.jsonl": dump_log(log) for name, log in store.logs.items()}
    found |= {f"documents/{name}.json": body or None for name, body in store.documents.items()}
    found[_DECISIONS] = dump_records(store.decisions)
    found[_OPENINGS] = dump_records(store.openings)
    for name, text in _TEMPLATES.items():
        if not (folder / name).exists():
            # A new store starts with the bundled corrections, if it was read with them.
            is_seeded = name == _CORRECTIONS and store.corrections
            found[name] = (BUNDLED / name).read_bytes() if is_seeded else text.encode()
    return found


def dumped(document: Mapping[str, Any]) -> bytes:
    def encode(row: Any) -> str:
        text = json.encode(row).decode()
        return text if text.isascii() else compact(row)

    return dump_lines(document, encode)
