"""Timing Python code in a fresh process. Peak memory is read from /proc, so this needs Linux."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

_PEAK = (
    "import atexit, sys\n"
    "atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0],"
    " file=sys.stderr))\n"
)
_ENVIRONMENT = {**os.environ, "LITELLM_OFFLINE_MODE": "true", "PYTHONDONTWRITEBYTECODE": ""}


class Run(NamedTuple):
    seconds: float
    mib: float
    output: str


def run(code: str, *arguments: str) -> Run:
    start = time.perf_counter()
    command = [sys.executable, "-c", _PEAK + code, *arguments]
    done = subprocess.run(command, env=_ENVIRONMENT, capture_output=True, text=True, check=True)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout)


def target(name: str, figure: float, limit: float) -> bool:
    print(f"  {'met' if figure <= limit else 'MISSED':<7}{name}: {figure:.2f}, at most {limit}")
    return figure <= limit
