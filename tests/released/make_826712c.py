"""Write the files of `826712c/` with that release's own code, from a few rows of its feed.

With the release installed: PYTHONPATH=tests python tests/released/make_826712c.py FOLDER
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import ratecard
from released.make_fixtures import MOVES, SONNET, capture, make_store, run
from support.tiny_source import litellm_table

MODELS = ("o3", "gpt-5.5", "claude-sonnet-4-6", "gemini-2.5-pro", "whisper-1")
DISCOUNTS = """\
[[discount]]
seller = "anthropic"
multiplier = 0.8

[[discount]]
model = "gpt-5.5"
from = 2026-07-01
rates = { input = 4, output = 24 }
"""
CALLS = """\
model,input_tokens,output_tokens,timestamp
claude-sonnet-4-6,100000,1000,2026-08-01T10:00:00Z
gpt-5.5,100000,1000,2026-06-01T10:00:00Z
gpt-5.5,100000,1000,2026-08-01T10:00:00Z
"""


def extend_store():
    """Add a unit price that moves, a shutdown date that moves, and a retired alias."""
    for day, image, end in (("04-02", 0.04, "2026-10-01"), ("04-05", 0.05, "2026-11-01")):
        alias = {"gpt-5-2025-08-07": MOVES["gpt-5"] if image == 0.04 else None}
        table = json.loads(litellm_table(SONNET | MOVES | alias))
        table["gpt-4o"]["deprecation_date"] = end
        by_unit = {"litellm_provider": "openai", "mode": "image_generation"}
        table["dall-e-3"] = {**by_unit, "input_cost_per_image": image}
        capture(f"{day}/litellm/2026-{day}.json", json.dumps(table).encode())
        run(f"build --captures {day} --store store --out public")


def main(folder):
    folder.mkdir()
    with contextlib.chdir(tempfile.mkdtemp()):
        for file in Path(ratecard.__file__).with_name("data").glob("*.json"):
            if "models" in (document := json.loads(file.read_bytes())):
                rows = {name: row for name, row in document["models"].items() if name in MODELS}
                document |= {"models": rows}
                document.pop("withheld", None)
                document.pop("rows", None)
                Path(file.name).write_text(json.dumps(document))
        ratecard.PriceTable.load("prices.json").save(folder / "table.json")
        run(f"pin o3 claude-sonnet-4-6 whisper-1 --history --to {folder}/pin.json")
        make_store()
        ratecard.PriceTable.load("earlier.json").save(folder / "earlier.json")
        ratecard.PriceTable.load("store/prices.json").save(folder / "later.json")
        extend_store()
        shutil.copytree("store", folder / "store", ignore=shutil.ignore_patterns(".*", "documents"))
    with contextlib.chdir(folder):
        Path("drift.json").write_text(run("diff earlier.json later.json --json"))
        Path("discounts.toml").write_text(DISCOUNTS)
        Path("calls.csv").write_text(CALLS)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
