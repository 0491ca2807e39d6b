"""Tables of words and ids, kept as TOML beside the module that reads them."""

import tomllib
from pathlib import Path
from typing import Any


def tables_beside(module_file: str, name: str) -> dict[str, Any]:
    return tomllib.loads(Path(module_file).with_name(name).read_text("utf-8"))
