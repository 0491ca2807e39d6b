"""The scripts, styles and vendored libraries, which are published as they are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def asset_files() -> dict[str, bytes]:
    return {
        path.relative_to(_PACKAGE).as_posix(): path.read_bytes()
        for path in sorted((_PACKAGE / "assets").rglob("*"))
        if path.is_file() and not path.name.startswith(".")
    }
