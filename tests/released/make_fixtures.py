"""Write the files that a release's users may have stored, with that release's own code.

With the release installed: PYTHONPATH=tests python tests/released/make_fixtures.py FOLDER
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from typer.testing import CliRunner

import ratecard
from ratecard.cli import make_app
from released.guarded_call import guarded_call
from support.provider import running_provider
from support.tiny_source import litellm_table

SONNET = {"claude-sonnet-4-6": ("anthropic", "3", "15")}
MOVES = {
    "gpt-4o": ("openai", "2", "8"),
    "gpt-5": ("openai", "1.25", "10"),
    "gpt-4.1": None,
    # Two jumps, of which a reviewer accepts the second.
    "claude-haiku-4-5": ("anthropic", "10", "50"),
    "groq/qwen3-32b": ("groq", "1.5", "3"),
}
# models.dev disputes two prices, and a reviewer settles the first.
DISPUTED = {"openai": {"gpt-4o-mini": (0.2, 0.8)}, "groq": {"llama-3.3-70b": (0.7, 0.9)}}
CORRECTION = """\
[[correction]]
id = "acme/acme-1"
reason = "No source lists it."
evidence = "https://acme.example/pricing"
from = 2026-03-01
rates = { input = "3", output = "15" }
variants = [{ tier = "batch", rates = { input = "1.5", output = "7.5" } }]
"""


def run(command):
    result = CliRunner().invoke(make_app(), command.split(), catch_exceptions=False)
    assert result.exit_code == (1 if command.startswith("diff") else 0), result.output
    return result.stdout


def capture(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


def make_store():
    capture("march/litellm/2026-03-01.json", litellm_table(SONNET))
    capture("april/litellm/2026-04-01.json", litellm_table(SONNET | MOVES))
    catalog = {
        seller: {
            "models": {
                name: {"id": name, "cost": {"input": pair[0], "output": pair[1]}}
                for name, pair in models.items()
            }
        }
        for seller, models in DISPUTED.items()
    }
    capture("april/modelsdev/2026-04-01.json", json.dumps(catalog).encode())
    run("backfill march --store store")
    shutil.copy("store/prices.json", "earlier.json")
    Path("store/corrections.toml").write_text(CORRECTION)
    run("build --captures april --store store --out public")
    run("accept groq/qwen3-32b gpt-4o-mini --store store")


def main(folder):
    with contextlib.chdir(tempfile.mkdtemp()):
        make_store()
        table = ratecard.PriceTable.load("store/prices.json")
        table.save("table.json")
        run("pin gpt-4o claude-sonnet-4-6 --history --feed table.json --to pin.json")
        Path("drift.json").write_text(run("diff earlier.json table.json --json"))
        with running_provider() as provider:
            guarded_call(provider.url, table, Path())
        kept = shutil.ignore_patterns("march", "april", "public", "*.lock", ".gitignore")
        shutil.copytree(".", folder, ignore=kept)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
