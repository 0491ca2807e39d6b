"""Captures on disk: `<source>/<day>.<ext>[.gz]`, or a folder `<source>/<day>/` of documents."""

import gzip
import re
import zlib
from datetime import date
from hashlib import sha256
from pathlib import Path

from ratecard.model.observation import SourceError
from ratecard.model.row import Day
from ratecard_sources.common.source import Capture

_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(\.[A-Za-z0-9]+(\.gz)?)?")
LISTING = "SHA256SUMS"


def captures_of(folder: Path, source: str) -> dict[Day, Path]:
    """Find a source's captures, oldest first. Other files in its folder are passed over."""
    found: dict[Day, Path] = {}
    for path in sorted((folder / source).glob("*")):
        if name := _NAME.fullmatch(path.name):
            try:
                day = date.fromisoformat(name[1]).isoformat()
            except ValueError as error:
                raise SourceError(f"{path} is not named after a real day") from error
            if found.setdefault(day, path) != path:
                raise SourceError(f"{found[day]} and {path} are captures of the same day")
    return found


def read_capture(path: Path, day: Day, max_bytes: int) -> Capture:
    documents = {}
    room = max_bytes
    for file in sorted(set(path.glob("[!.]*")) - {path / LISTING}) if path.is_dir() else [path]:
        try:
            with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
                body = stream.read(room + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise SourceError(f"cannot read {file.name}: {error}") from error
        room -= len(body)
        if room < 0:
            raise SourceError(f"{path.name} is over the size limit of {max_bytes:,} bytes")
        documents[file.name.removesuffix(".gz")] = body
    return Capture(day, documents)


def capture_files(folder: Path, source: str, capture: Capture) -> dict[str, bytes | None]:
    """Give the changes that record a capture in `folder`, replacing one of the same day."""
    stem = f"{source}/{capture.day}"
    earlier = [*folder.glob(f"{stem}.*"), *folder.glob(f"{stem}/*")]
    files: dict[str, bytes | None] = {p.relative_to(folder).as_posix(): None for p in earlier}
    for name, body in capture.documents.items():
        alone = re.fullmatch(r"index\.[A-Za-z0-9]+", name) and len(capture.documents) == 1
        path = stem + Path(name).suffix if alone else f"{stem}/{name}"
        files[f"{path}.gz"] = gzip.compress(body, mtime=0)
    return files


def _listing(capture: Capture) -> bytes:
    documents = sorted(capture.documents.items())
    return "".join(f"{sha256(body).hexdigest()}  {name}\n" for name, body in documents).encode()


def capture_hash(capture: Capture) -> str:
    """Hash the document as it was served or, for several, what `sha256sum` prints for them."""
    return sha256(capture.body if len(capture.documents) == 1 else _listing(capture)).hexdigest()


def kept_folder(source: str, day: Day, digest: str) -> str:
    return f"{source}/{day}.{digest[:12]}"


def kept_files(source: str, capture: Capture) -> dict[str, bytes]:
    """Give a capture's plain files under names that never mean another. The first has its hash."""
    folder = kept_folder(source, capture.day, capture_hash(capture))
    if len(capture.documents) == 1:
        # Git stores a file as a difference from one whose name ends alike.
        return {f"{folder}/{source}{Path(min(capture.documents)).suffix}": capture.body}
    documents = {LISTING: _listing(capture), **capture.documents}
    return {f"{folder}/{name}": body for name, body in documents.items()}
