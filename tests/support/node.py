"""Running a script of the npm package's tests."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "feed/js"


def run_node(script, given, *arguments):
    if not (shutil.which("node") and (PACKAGE / "node_modules").is_dir()):
        lacking = pytest.fail if os.environ.get("RATECARD_REQUIRE_PEERS") == "1" else pytest.skip
        lacking("needs Node, and: npm ci --prefix feed/js")
    command = ["node", PACKAGE / "test" / script, *arguments]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
