import shutil
import subprocess
import sys

import pytest

from ratecard.feedfile.layout import dump_lines
from support.github import PROJECT
from support.small_feeds import document, row

LINE = (
    "gpt-4o: input 2.5, output 10 USD per million tokens (single; litellm, as of no stated date)\n"
)


@pytest.mark.parametrize(
    ("runner", "needs", "script", "tokens", "expected"),
    [
        ("bash", "jq", "read_feed.sh", [], LINE),
        ("node", "node", "read_feed.mjs", [], LINE),
        (
            sys.executable,
            sys.executable,
            "read_feed.py",
            ["1000", "100"],
            "0.0035 USD at base rates (single; litellm)\n",
        ),
    ],
)
def test_an_example_prints_a_price_and_fails_without(
    server, runner, needs, script, tokens, expected
):
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    feed = document(row("gpt-4o", "2.5/10", seller="openai"))
    url = server.serve("/labs.json", dump_lines(feed))

    def run(model):
        words = [runner, PROJECT / "examples" / script, url, model, *tokens]
        return subprocess.run(words, capture_output=True, text=True)

    assert run("gpt-4o").stdout == expected
    missing = run("constructor")
    assert (missing.returncode != 0, missing.stdout) == (True, "")
    assert "no row has the id constructor" in missing.stderr
