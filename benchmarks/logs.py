"""Time `ratecard report` on synthetic logs, beside ccusage and beside a bare `json.loads` loop.

    python benchmarks/logs.py [--ccusage PROGRAM]

Without --ccusage, ccusage is installed with npm into a temporary folder.
Each time is the best of three, taken in turns. Memory is the main process's.
Exits 1 if a target is missed.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from timing import Run, run, target

REPORT = "from ratecard.cli import main; main()"
PARSE = "import json\nfor line in open(sys.argv[1]): json.loads(line)"
CALLS_PER_MEGABYTE = 250
CCUSAGE = "ccusage@20.0.24"


def moment(number: int, total: int) -> str:
    """Spread the calls over ninety days, in order."""
    seconds = 1_780_000_000 + number * 90 * 86_400 // total
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def flat_calls(total: int) -> Iterator[dict[str, object]]:
    pick = random.Random(0)
    for number in range(total):
        cached = pick.randrange(20_000)
        yield {
            "timestamp": moment(number, total),
            "model": pick.choice(("claude-sonnet-4-6", "gpt-4o-2024-08-06", "gemini-2.5-flash")),
            "input_tokens": cached + pick.randrange(8000),
            "output_tokens": pick.randrange(2000),
            "cache_read_tokens": cached,
            "team": pick.choice(("search", "support", "research")),
        }


def transcript_lines(number: int, total: int, pick: random.Random, text: str) -> Iterator[str]:
    """One call as Claude Code writes it: a user's turn, then a line for each of two blocks."""
    written = pick.randrange(4000)
    usage = {
        "input_tokens": pick.randrange(10),
        "cache_creation_input_tokens": written,
        "cache_read_input_tokens": pick.randrange(150_000),
        "cache_creation": {"ephemeral_5m_input_tokens": written, "ephemeral_1h_input_tokens": 0},
        "output_tokens": pick.randrange(2000),
        "service_tier": "standard",
    }
    common = {"parentUuid": None, "sessionId": "s", "timestamp": moment(number, total)}
    content = [{"type": "text", "text": text}]
    model = pick.choice(("claude-sonnet-4-6", "claude-opus-4-6", "claude-haiku-4-5-20251001"))
    message = {"id": f"msg_{number:024}", "model": model, "content": content, "usage": usage}
    answer = {**common, "type": "assistant", "requestId": f"req_{number:024}", "message": message}
    question = {**common, "type": "user", "message": {"role": "user", "content": text}}
    for line in (question, answer, answer):
        yield json.dumps(line, separators=(",", ":")) + "\n"


def write_transcripts(folder: Path, calls: int, text: str) -> int:
    """Write sessions of 500 calls, and give their size in megabytes."""
    pick, project = random.Random(0), folder / "projects/demo"
    project.mkdir(parents=True)
    for first in range(0, calls, 500):
        with (project / f"{first}.jsonl").open("w") as log:
            for number in range(first, min(first + 500, calls)):
                log.writelines(transcript_lines(number, calls, pick, text))
    return sum(path.stat().st_size for path in project.iterdir()) // 10**6


def report(path: Path) -> Run:
    return run(REPORT, "report", str(path), "--json")


def beside_ccusage(folder: Path, ccusage: str, megabytes: int) -> list[bool]:
    size = write_transcripts(folder, megabytes * CALLS_PER_MEGABYTE, "Some words. " * 84)
    print(f"{size} MB of transcripts")

    def peer() -> Run:
        command = [ccusage, "claude", "daily", "--offline", "--json"]
        start, environment = time.perf_counter(), {**os.environ, "CLAUDE_CONFIG_DIR": str(folder)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return Run(time.perf_counter() - start, 0, done.stdout)

    theirs, ours = map(min, zip(*((peer(), report(folder)) for _ in range(3)), strict=True))
    totals = json.loads(theirs.output)["totals"]["totalCost"], json.loads(ours.output)["total"]
    print(f"  ccusage  {theirs.seconds:6.2f} s   ${totals[0]}")
    print(f"  ratecard {ours.seconds:6.2f} s   ${totals[1]}   {ours.mib:.0f} MiB")
    return [
        target("dollars apart", abs(totals[0] - float(totals[1])), 0.01),
        target("time over ccusage's", ours.seconds / theirs.seconds, 1),
    ]


def memory_per_id(folder: Path, megabytes: int) -> None:
    """Text is never kept, so ten times the calls are written without theirs."""
    calls = megabytes * CALLS_PER_MEGABYTE
    peaks = []
    for times in (1, 10):
        write_transcripts(folder / str(times), calls * times, "")
        peaks.append(report(folder / str(times)).mib)
    each = (peaks[1] - peaks[0]) * 2**20 / (9 * calls)
    print(f"{calls * 10:,} call ids: {peaks[1]:.0f} MiB, or {each:.0f} bytes for each further id")


def beside_json_loads(folder: Path, total: int) -> list[bool]:
    lines, sheet = folder / "flat.jsonl", folder / "flat.csv"
    tenth = folder / "tenth.jsonl"
    for path, count in ((lines, total), (tenth, total // 10)):
        with path.open("w") as log:
            log.writelines(json.dumps(call) + "\n" for call in flat_calls(count))
    with sheet.open("w", newline="") as log:
        writer = csv.DictWriter(log, list(next(flat_calls(1))))
        writer.writeheader()
        writer.writerows(flat_calls(total))
    turns = [(run(PARSE, str(lines)), report(lines), report(sheet)) for _ in range(3)]
    bare, *ours = map(min, zip(*turns, strict=True))
    print(f"{total:,} flat records\n  json.loads {bare.seconds:6.2f} s")
    met = []
    for name, one in zip(("JSON Lines", "CSV"), ours, strict=True):
        priced = json.loads(one.output)["calls"]
        print(f"  {name:<11}{one.seconds:6.2f} s   {one.mib:.0f} MiB   {priced:,} calls")
        met.append(target("time over json.loads'", one.seconds / bare.seconds, 1.5))
    growth = ours[0].mib / report(tenth).mib
    return [*met, target("memory over that for a tenth of the lines", growth, 1.1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ccusage")
    parser.add_argument("--megabytes", type=int, default=400)
    parser.add_argument("--lines", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not options.ccusage:
            subprocess.run(["npm", "install", "--silent", "--prefix", folder, CCUSAGE], check=True)
        ccusage = options.ccusage or f"{folder}/node_modules/.bin/ccusage"
        met = beside_ccusage(Path(folder, "agent"), ccusage, options.megabytes)
        met += beside_json_loads(Path(folder), options.lines)
        memory_per_id(Path(folder), options.megabytes)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
