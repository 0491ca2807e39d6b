"""Time a full build from captures beside the least that reading them can cost.

    python benchmarks/build_speed.py CAPTURES [--runs N]

The yardstick is `json.loads` and pydantic validation of each JSON source's newest capture. A build
is a whole process: it parses those captures, replays the bundled store and writes a new one.
For three years, the store is aged by daily readings of every source, which move prices as often as
in its last half-year. For ten times the rows, the aggregators' sellers are repeated under new
names, in the captures and in the log.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import Any

from msgspec.structs import replace
from pydantic import BaseModel, TypeAdapter

from ratecard.identity import lab_of
from ratecard.model.times import days_after
from ratecard_pipeline.compare import differing
from ratecard_pipeline.log import UNIT, Content, Reading, SourceLog, Store, decoded, encoded
from ratecard_pipeline.store import files
from ratecard_pipeline.store.atomic_write import commit
from ratecard_sources import all_sources
from ratecard_sources.common.captures import captures_of, read_capture
from ratecard_sources.common.source import Capture

LIMIT = 1 << 30
ROWS_REPEATED = ("litellm", "modelsdev", "genai-prices")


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
            if name in ROWS_REPEATED:
                whole = json.loads(body)
                for part in [repeated(name, whole, copy) for copy in range(9)]:
                    whole = whole + part if isinstance(whole, list) else whole | part
                body = json.dumps(whole).encode()
            (folder / name / capture.day / file).write_bytes(body)


def moves_since(log: SourceLog, day: str) -> int:
    moves, prices = 0, {}
    for reading in log.readings:
        for key, claim in reading.changes.claims.items():
            was, prices[key] = prices.get(key, {}), decoded(claim.price) if claim else {}
            moves += reading.day > day and bool(differing(was, prices[key]))
    return moves


def aged(store: Store, days: int) -> Store:
    """Move the real log back, and fill the years since with made-up daily readings."""
    pick, end = random.Random(0), store.date
    store.openings.clear()
    for log in filter(lambda log: log.readings, store.logs.values()):
        claims = {key: claim for key, claim in log.content().claims.items() if claim}
        daily, keys = moves_since(log, days_after(end, -182)) / 182, sorted(claims)
        for reading in log.readings:
            reading.day = days_after(reading.day, -days)
        for day in range(1 - days, 0):
            changes = Content()
            for key in pick.sample(keys, min(int(daily + pick.random()), len(keys) // 10)):
                factor, old = Decimal(pick.randrange(50, 200)) / 100, decoded(claims[key].price)
                price = {w: {n: r * factor for n, r in rates.items()} for w, rates in old.items()}
                changes.claims[key] = replace(claims[key], price=encoded(price), as_of=None)
            log.readings.append(Reading(days_after(end, day), f"{-day:064}", changes=changes))
    return store


def tenfold(store: Store) -> Store:
    for name in ROWS_REPEATED:
        for reading in store.logs[name].readings:
            for key, claim in list(reading.changes.claims.items()):
                unit, id_ = UNIT * key.startswith(UNIT), key.removeprefix(UNIT)
                seller, model = id_.split("/", 1) if "/" in id_ else (lab_of(id_), id_)
                for copy in (f"copy{number}-{seller}" for number in range(9)):
                    renamed = claim and replace(claim, seller=copy)
                    reading.changes.claims[f"{unit}{copy}/{model}"] = renamed
    return store


def build(captures: Path, store: Store | None, *options: str) -> tuple[float, float, int]:
    """Give one build's seconds, peak megabytes and rows."""
    with tempfile.TemporaryDirectory() as work:
        folder = Path(work, "ratecard-store")
        if store:
            folder.mkdir()
            commit({folder: files.changes(store, folder)})
        command = [sys.executable, "-m", "ratecard", "build", "--captures", str(captures)]
        command += ["--allow-loss", "--max-mb", "1000", *options]
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=work, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("the build failed")
        with (folder / "prices.json").open() as feed:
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

    def report(title: str, captures: Path, store: Store | None, *more: str, runs: int = 1) -> None:
        # In turns, so that a busy moment slows both.
        timed = [(build(captures, store, *more), yardstick(newest)) for _ in range(runs)]
        least = median(took for _, took in timed)
        seconds, megabytes, rows = sorted(built for built, _ in timed)[runs // 2]
        ratio = f"{seconds / least:.1f}x the yardstick of {least:.2f} s"
        print(f"{title}, {rows:,} rows: {seconds:.1f} s, {ratio}, {megabytes:.0f} MB")

    report("The store only", options.captures, None, "--no-publish", runs=options.runs)
    report("A whole build", options.captures, None, runs=options.runs)
    report(
        "Three more years", options.captures, aged(files.load(files.BUNDLED), 1095), "--no-publish"
    )
    with tempfile.TemporaryDirectory() as folder:
        write_tenfold(newest, Path(folder))
        report(
            "Ten times the rows", Path(folder), tenfold(files.load(files.BUNDLED)), "--no-publish"
        )


if __name__ == "__main__":
    main()
