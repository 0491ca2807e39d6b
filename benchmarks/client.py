"""Time the client beside its peers: a cold start, a warm call, and a report on a long log.

    pip install -e '.[peers]'
    python benchmarks/client.py [--lines 1000000] [--only cold|warm|report]

Each figure is the best of several interleaved runs in fresh processes. Memory is the peak
resident size, read from /proc, so this runs on Linux. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# Set-up, and one call for 1,000 input and 200 output tokens that ends in the total.
CLIENTS = {
    "ratecard": (
        "import ratecard",
        "ratecard.cost('gpt-4o', {'input_tokens': 1000, 'output_tokens': 200}).total",
    ),
    "cendor-core": (
        "from cendor.core import prices",
        "prices.estimate('gpt-4o', 1000, 200).amount",
    ),
    "genai-prices": (
        "from genai_prices import Usage, calc_price",
        "calc_price(Usage(input_tokens=1000, output_tokens=200), 'gpt-4o', provider_id='openai')"
        ".total_price",
    ),
    "litellm": (
        "import litellm",
        "sum(litellm.cost_per_token('gpt-4o', prompt_tokens=1000, completion_tokens=200))",
    ),
}
# For information: no peer call here reads a provider's own usage.
PROVIDER_USAGE = (
    "import ratecard",
    "ratecard.cost('gpt-4o', {'prompt_tokens': 1000, 'completion_tokens': 200,"
    " 'total_tokens': 1200, 'prompt_tokens_details': {'cached_tokens': 0}}).total",
)
PEAK = (
    "import atexit, sys\n"
    "atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0],"
    " file=sys.stderr))\n"
)
ENVIRONMENT = {**os.environ, "LITELLM_LOCAL_MODEL_COST_MAP": "True", "PYTHONDONTWRITEBYTECODE": ""}


class Run(NamedTuple):
    seconds: float
    mib: float
    output: str


def run(code: str, *arguments: str) -> Run:
    start = time.perf_counter()
    command = [sys.executable, "-c", PEAK + code, *arguments]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout)


def target(name: str, figure: float, limit: float) -> bool:
    print(f"  {'met' if figure <= limit else 'MISSED':<7}{name}: {figure:.2f}, at most {limit}")
    return figure <= limit


def cold() -> list[bool]:
    print("Cold process to first price")
    runs: dict[str, list[Run]] = {name: [] for name in CLIENTS}
    for turn in range(25):
        for name, (setup, call) in CLIENTS.items():
            if turn < 2 or name in ("ratecard", "cendor-core"):
                runs[name].append(run(f"{setup}; print({call})"))
    best = {name: min(taken) for name, taken in runs.items()}
    for name, (seconds, mib, output) in best.items():
        print(f"  {name:<14}{seconds * 1000:8.1f} ms {mib:7.1f} MiB   ${output.strip()}")
    ours = best["ratecard"]
    return [
        target("time over cendor-core's", ours.seconds / best["cendor-core"].seconds, 0.75),
        target("MiB", ours.mib, 25),
    ]


def warm() -> list[bool]:
    print("Warm call")
    best: dict[str, float] = {}
    for turn in range(5):
        for name, (setup, call) in {**CLIENTS, "ratecard, Chat": PROVIDER_USAGE}.items():
            if turn == 0 or name != "litellm":
                timer = f"timeit.repeat({call!r}, {setup!r}, number=200, repeat=50)"
                micros = float(run(f"import timeit; print(min({timer}) / 200 * 1e6)").output)
                best[name] = min(micros, best.get(name, micros))
    for name, micros in best.items():
        print(f"  {name:<14}{micros:8.2f} µs")
    ours = best["ratecard"]
    return [
        target("time over cendor-core's", ours / best["cendor-core"], 1),
        target("time over a twentieth of genai-prices'", ours * 20 / best["genai-prices"], 1),
    ]


def write_log(path: Path, lines: int) -> None:
    """Write synthetic flat records: three providers' usage, over ninety days in order."""
    pick = random.Random(0)
    with path.open("w") as log:
        for line in range(lines):
            fresh, cached, output = (pick.randrange(top) for top in (8000, 20_000, 2000))
            model, usage = pick.choice(
                (
                    (
                        "claude-sonnet-4-5-20250929",
                        {
                            "input_tokens": fresh,
                            "cache_read_input_tokens": cached,
                            "cache_creation_input_tokens": pick.choice((0, 3000)),
                            "output_tokens": output,
                        },
                    ),
                    (
                        "gpt-4o-2024-08-06",
                        {
                            "prompt_tokens": fresh + cached,
                            "completion_tokens": output,
                            "prompt_tokens_details": {"cached_tokens": cached},
                        },
                    ),
                    (
                        "gemini-2.5-flash",
                        {"promptTokenCount": fresh, "candidatesTokenCount": output},
                    ),
                )
            )
            moment = time.gmtime(1_780_000_000 + line * 90 * 86_400 // lines)
            at = time.strftime("%Y-%m-%dT%H:%M:%SZ", moment)
            log.write(json.dumps({"timestamp": at, "model": model, "usage": usage}) + "\n")


def report(lines: int) -> list[bool]:
    print(f"Report on {lines:,} lines")
    parse = "import json\nfor line in open(sys.argv[1]): json.loads(line)"
    price = "from ratecard.cli import main; main()"
    with tempfile.TemporaryDirectory() as folder:
        long, short = Path(folder, "long.jsonl"), Path(folder, "short.jsonl")
        write_log(long, lines)
        write_log(short, lines // 10)
        pairs = [(run(parse, str(long)), run(price, "report", str(long), "--json")) for _ in "123"]
        tenth = run(price, "report", str(short), "--json")
    bare, ours = (min(runs) for runs in zip(*pairs, strict=True))
    priced = json.loads(ours.output)["calls"]
    print(f"  json.loads    {bare.seconds:8.2f} s {bare.mib:8.1f} MiB")
    print(f"  ratecard      {ours.seconds:8.2f} s {ours.mib:8.1f} MiB   {priced:,} calls priced")
    return [
        target("time over json.loads'", ours.seconds / bare.seconds, 2.5),
        target("memory over that for a tenth of the lines", ours.mib / tenth.mib, 1.1),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the client beside its peers.")
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--only", choices=("cold", "warm", "report"))
    options = parser.parse_args()
    parts = {"cold": cold, "warm": warm, "report": lambda: report(options.lines)}
    met = [ok for name, part in parts.items() if options.only in (None, name) for ok in part()]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
