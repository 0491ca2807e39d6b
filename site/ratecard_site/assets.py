"""The scripts, styles and libraries, which are published as they are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the npm package's source. In a checkout it stands where it is written.
_CLIENT = (
    _PACKAGE / "client" if (_PACKAGE / "client").is_dir() else _PACKAGE.parents[1] / "feed/js/src"
)


def asset_files() -> dict[str, bytes]:
    return {
        f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for prefix, folder in (("assets", _PACKAGE / "assets"), ("assets/ratecard", _CLIENT))
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.name.startswith(".")
    }
