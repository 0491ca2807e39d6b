"""Time a full build from captures beside the least that reading them can cost.

    python benchmarks/build_speed.py CAPTURES [--runs N]

The yardstick is `json.loads` and pydantic validation of each JSON source's newest capture. A build
is a whole process: it starts from the bundled store and writes a new store and published folder.
For ten times the rows, the three aggregators' sellers are repeated under new names.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ratecard_sources import all_sources
from ratecard_sources.common.captures import captures_of, read_capture
from ratecard_sources.common.source import Capture

LIMIT = 1 << 30


class Row(BaseModel, extra="allow"):
    input_cost_per_token: Decimal | None = None
    output_cost_per_token: Decimal | None = None
    cost: dict[str, Any] | None = None
    pricing: dict[str, Any] | None = None
    prices: dict[str, Any] | list[Any] | None = None


ROWS = TypeAdapter(list[Row])
ROWS_OF: dict[str, Callable[[Any], list[Any]]] = {
    "litellm": lambda table: list(table.values()),
    "modelsdev": lambda table: [row for p in table.values() for row in p["models"].values()],
    "genai-prices": lambda providers: [row for p in providers for row in p["models"]],
    **dict.fromkeys(
        ("openrouter", "vercel", "chutes", "deepinfra", "poe", "venice"),
        lambda page: page["data"] if isinstance(page, dict) else page,
    ),
    "azure": lambda page: page["Items"],
    "aws": lambda offer: list(offer["products"].values()),
}


def yardstick(captures: dict[str, Capture]) -> float:
    start = time.perf_counter()
    for name in captures.keys() & ROWS_OF.keys():
        for body in captures[name].documents.values():
            ROWS.validate_python(ROWS_OF[name](json.loads(body, parse_float=Decimal)))
    return time.perf_counter() - start


def repeated(name: str, document: Any, copy: int) -> Any:
    """Give an aggregator's document with every seller renamed."""
    if name == "modelsdev":
        return {f"copy{copy}-{provider}": entry for provider, entry in document.items()}
    if name == "genai-prices":
        return [{**provider, "id": f"copy{copy}-{provider['id']}"} for provider in document]
    return {
        f"copy{copy}-{row['litellm_provider']}/{key}": {
            **row,
            "litellm_provider": f"copy{copy}-{row['litellm_provider']}",
        }
        for key, row in document.items()
        if "litellm_provider" in row
    }


def write_tenfold(captures: dict[str, Capture], folder: Path) -> None:
    for name, capture in captures.items():
        (folder / name / capture.day).mkdir(parents=True)
        for file, body in capture.documents.items():
            if name in ("litellm", "modelsdev", "genai-prices"):
                whole = json.loads(body)
                for part in [repeated(name, whole, copy) for copy in range(9)]:
                    whole = whole + part if isinstance(whole, list) else whole | part
                body = json.dumps(whole).encode()
            (folder / name / capture.day / file).write_bytes(body)


def build(captures: Path) -> tuple[float, float, int]:
    """Give one build's seconds, peak megabytes and rows."""
    with tempfile.TemporaryDirectory() as work:
        command = [sys.executable, "-m", "ratecard", "build", "--captures", str(captures)]
        start = time.perf_counter()
        child = subprocess.Popen(
            [*command, "--strict", "--max-mb", "1000"], cwd=work, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("the build failed")
        with Path(work, "public/prices.json").open() as feed:
            rows = next(int(line[7:-2]) for line in feed if line.startswith('"rows":'))
    return seconds, usage.ru_maxrss / 1024, rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=lambda path: Path(path).resolve())
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    found = {name: captures_of(options.captures, name) for name in all_sources()}
    newest = {
        name: read_capture(days[max(days)], max(days), LIMIT)
        for name, days in found.items()
        if days
    }

    # In turns, so that a busy moment slows both.
    runs = [(build(options.captures), yardstick(newest)) for _ in range(options.runs)]
    least = median(took for _, took in runs)
    seconds, megabytes, rows = sorted(built for built, _ in runs)[len(runs) // 2]
    print(f"json.loads and pydantic: {least:.2f} s")
    print(f"build of {rows:,} rows: {seconds:.2f} s ({seconds / least:.1f}x), {megabytes:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        write_tenfold(newest, Path(folder))
        more_seconds, more_megabytes, more_rows = build(Path(folder))
    print(
        f"build of {more_rows:,} rows ({more_rows / rows:.1f}x): {more_seconds:.1f} s "
        f"({more_seconds / seconds:.1f}x), {more_megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main()
