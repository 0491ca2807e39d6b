"""Time the client beside its peers: a cold start, a first fact or unit price, and a warm call.

    pip install -e '.[peers,test]'
    python benchmarks/client.py

Each figure is the best of several runs in fresh processes, in turns.
Exits 1 if a target is missed.
"""

import sys

from timing import Run, run, target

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
SDK_OBJECT = (
    "import ratecard; from openai.types import CompletionUsage; usage = CompletionUsage("
    "prompt_tokens=1000, completion_tokens=200, total_tokens=1200,"
    " prompt_tokens_details={'cached_tokens': 512, 'audio_tokens': 0},"
    " completion_tokens_details={'reasoning_tokens': 0})",
    "ratecard.cost('gpt-4o', usage).total",
)
FIRST_USES = {
    "fact": "ratecard.facts('gpt-4o')",
    "unit price": "ratecard.cost('whisper-1', {'audio_seconds': 60})",
}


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
        target("time over cendor-core's", ours.seconds / best["cendor-core"].seconds, 0.65),
        target("MiB", ours.mib, 25),
    ]


def warm() -> list[bool]:
    print("Warm call")
    best: dict[str, float] = {}
    for turn in range(5):
        for name, (setup, call) in {**CLIENTS, "an SDK object": SDK_OBJECT}.items():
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
        target("µs for an SDK object", best["an SDK object"], 20),
    ]


def first_uses() -> list[bool]:
    print("After a first token price")
    setup = "; ".join(CLIENTS["ratecard"])
    met = []
    for name, call in FIRST_USES.items():
        code = f"import timeit; print(timeit.timeit({call!r}, {setup!r}, number=1))"
        seconds = min(float(run(code).output) for _ in range(9))
        met.append(target(f"ms to the first {name}", seconds * 1000, 20))
    return met


if __name__ == "__main__":
    sys.exit(not all([*cold(), *first_uses(), *warm()]))
