"""Write the files of `826712c/` with that release's own code, from a few rows of its feed.

With the release installed: PYTHONPATH=tests python tests/released/make_826712c.py FOLDER
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import ratecard
from released.make_fixtures import make_store, run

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
    with contextlib.chdir(folder):
        Path("drift.json").write_text(run("diff earlier.json later.json --json"))
        Path("discounts.toml").write_text(DISCOUNTS)
        Path("calls.csv").write_text(CALLS)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
