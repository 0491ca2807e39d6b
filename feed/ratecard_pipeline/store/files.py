"""The store: a folder of sorted text that holds the pipeline's state between builds."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from ratecard.feedfile.checks import SCHEMA
from ratecard.feedfile.feed import COMPANIONS
from ratecard.feedfile.layout import dump_lines
from ratecard.model.observation import SourceInfo
from ratecard.model.price import Json
from ratecard_pipeline.ingest.claims import SourceState, claim_from_json, claim_to_json
from ratecard_pipeline.reconcile.corrections import TEMPLATE, CorrectionError, read_corrections
from ratecard_pipeline.store.state import State

BUNDLED = Path(__file__).parents[2] / "ratecard" / "data"
_FORMAT = "ratecard-store/1"
_CORRECTIONS, _ACCEPTED, _OBSERVATIONS = "corrections.toml", "accepted.json", "observations"
_DOCUMENTS = "documents"
# Named here, so that renaming an attribute cannot change the format. A file may lack or add some.
_INFO = ("name", "kind", "url", "license", "gateway")
_OUTCOME = (
    *(
        "checked",
        "error",
        "failure",
        "failing_since",
        "held",
        "mapped",
        "skipped",
        "reported",
        "remarks",
    ),
    *("refused_size", "accepted_size", "facts"),
)


class StoreError(Exception):
    """A store cannot be read. The message names the file."""


def exists(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("prices.json", "history.json")) or any(
        (folder / _OBSERVATIONS).glob("*.json")
    )


def load(folder: Path) -> State:
    """Read a store. One that does not exist yet starts as the bundled one."""
    origin = folder if exists(folder) else BUNDLED
    state = reviews_only(folder if exists(folder) or (folder / _CORRECTIONS).exists() else origin)
    with _reading(origin / "prices.json", SCHEMA) as document:
        state.feed, state.feed["models"] = document, dict(document["models"])
    with _reading(origin / "history.json", COMPANIONS["history"].schema) as document:
        state.periods = dict(document["models"])
    # A store of the first release has none of these.
    if (origin / COMPANIONS["unit_prices"].file).exists():
        state.unit_feed = _companion(origin, "unit_prices")
        state.unit_periods = _companion(origin, "unit_history")["models"]
        state.facts = _companion(origin, "facts")
    for path in sorted((origin / _OBSERVATIONS).glob("*.json")):
        with _reading(path, _FORMAT) as document:
            source = SourceState(
                SourceInfo(**_known(document["source"], _INFO)),
                claims={row: claim_from_json(claim) for row, claim in document["models"].items()},
                unit_claims={r: claim_from_json(c) for r, c in document.get("units", {}).items()},
            )
            if (whole := origin / _DOCUMENTS / path.name).exists():
                source.document = whole.read_bytes()
            state.sources[source.info.name] = replace(source, **_known(document, _OUTCOME))
    for name, entry in state.feed.get("sources", {}).items():
        if name not in state.sources and entry["kind"] != "correction":
            raise StoreError(f"{origin / _OBSERVATIONS / name}.json is missing; restore it")
    return state


def reviews_only(folder: Path) -> State:
    """Give an empty state with what people have decided: corrections and acceptances."""
    state = State()
    if (path := folder / _CORRECTIONS).exists():
        try:
            state.corrections = read_corrections(path.read_bytes())
        except CorrectionError as error:
            raise StoreError(f"{path}: {error}") from error
    if (path := folder / _ACCEPTED).exists():
        with _reading(path, _FORMAT) as document:
            state.accepted = dict(document["models"])
    return state


def changes(state: State, folder: Path, *, seeded: bool = True) -> dict[str, bytes | None]:
    """Give the changes that make `folder` hold `state`. An existing corrections file is left."""
    found: dict[str, bytes | None] = {
        f"{part}/{path.name}": None
        for part in (_OBSERVATIONS, _DOCUMENTS)
        for path in (folder / part).glob("*.json")
    }
    for name, source in state.sources.items():
        if source.document:
            found[f"{_DOCUMENTS}/{name}.json"] = source.document
        found[f"{_OBSERVATIONS}/{name}.json"] = dumped(
            {
                "schema": _FORMAT,
                "source": {field: getattr(source.info, field) for field in _INFO},
                **{field: getattr(source, field) for field in _OUTCOME},
                "units": {row: claim_to_json(claim) for row, claim in source.unit_claims.items()},
                "models": {row: claim_to_json(claim) for row, claim in source.claims.items()},
            }
        )
    found["prices.json"] = dumped(state.feed)
    found |= {COMPANIONS[key].file: dumped(part) for key, part in state.companions().items()}
    found[_ACCEPTED] = dumped({"schema": _FORMAT, "models": state.accepted})
    if not (folder / _CORRECTIONS).exists():
        from_bundled = seeded and not exists(folder)
        found[_CORRECTIONS] = (
            (BUNDLED / _CORRECTIONS).read_bytes() if from_bundled else TEMPLATE.encode()
        )
    if not (folder / ".gitignore").exists():
        found[".gitignore"] = b".lock\n.staging/\n.ready/\n"
    return found


def _companion(folder: Path, key: str) -> Any:
    with _reading(folder / COMPANIONS[key].file, COMPANIONS[key].schema) as document:
        return {**document, "models": dict(document["models"])}


def _known(document: Json, names: tuple[str, ...]) -> Json:
    return {name: document[name] for name in names if name in document}


def dumped(document: Mapping[str, Any]) -> bytes:
    return dump_lines(document, lambda row: to_json(row, ensure_ascii=True).decode())


@contextmanager
def _reading(path: Path, schema: str) -> Iterator[Any]:
    try:
        document = json.loads(path.read_bytes())
        if document["schema"] != schema:
            raise StoreError(f"{path} has format {document['schema']}; this release reads {schema}")
        yield document
    except FileNotFoundError as error:
        raise StoreError(f"{path} is missing; restore it") from error
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise StoreError(
            f"{path} is damaged ({type(error).__name__}: {error}); restore it"
        ) from error
