"""Each example reads a flat pin of the bundled feed, and charges what `cost` does."""

import json
import random
import shutil
import subprocess
import sys
from decimal import Decimal

import pytest

from ratecard import PriceTable, RatecardError, Usage
from support.github import PROJECT

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

MODELS = (
    *("o3", "gpt-5.5", "gpt-4o-2024-08-06", "claude-sonnet-4-5", "claude-sonnet-4-6", "sonar"),
    *("gemini-2.5-pro", "gemini-3.8-flash", "azure/claude-sonnet-4-5", "deepseek-v4-flash"),
    "gpt-4o-search-preview",
)
EXAMPLES = [
    (sys.executable, sys.executable, "price_call.py", 0),
    ("node", "node", "price_call.mjs", 0),
    ("bash", "jq", "price_call.sh", Decimal("1e-12")),
]


@pytest.fixture(scope="module")
def pin(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("flat") / "pin.json"
    assert cli("pin", *MODELS, "--flat", "--to", path).exit_code == 0
    return path


@pytest.mark.parametrize(("runner", "needs", "script", "within"), EXAMPLES)
def test_an_example_charges_what_cost_does_or_fails_as_it_does(pin, runner, needs, script, within):
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    table, chance, priced = PriceTable(), random.Random(script), 0
    for model in (*MODELS * 3, "constructor"):
        fresh = chance.choice([1, 900, 199_000, 300_000])
        read, written, output = (chance.choice([0, 1000, 37_123]) for _ in range(3))
        counts = {"input": fresh, "cache_read": read, "cache_write": written, "output": output}
        tier = chance.choice(["standard", "standard", "batch", "priority"])
        day = chance.choice(["2025-05-01", "2026-06-15", table.date, "2027-03-01"])
        words = [runner, PROJECT / "examples" / script, pin, model, json.dumps(counts), tier, day]
        done = subprocess.run(words, capture_output=True, text=True)
        try:
            cost = table.cost(model, Usage(fresh + read, output, read, written), tier=tier, at=day)
        except RatecardError:
            assert (done.returncode != 0, done.stdout) == (True, ""), words
        else:
            assert abs(Decimal(done.stdout) - cost.total) <= within, words
            priced += 1
    assert priced >= 15
