"""Running a script of the npm package's tests."""

import json
import shutil
import subprocess
from pathlib import Path

from support.optional import skip_unless_required

PACKAGE = Path(__file__).parents[2] / "feed/js"


def run_node(script, given, *arguments):
    if not (shutil.which("node") and (PACKAGE / "node_modules").is_dir()):
        skip_unless_required("PEERS", "needs Node, and: npm ci --prefix feed/js")
    command = ["node", PACKAGE / "test" / script, *arguments]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
