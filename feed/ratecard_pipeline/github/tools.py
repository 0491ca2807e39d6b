"""Running `git` and `gh`. No shell is involved, and long text goes in by standard input."""

import json
import subprocess
from typing import Any

BOT_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
# The checkout keeps no token; git asks `gh`, which reads GH_TOKEN.
_GIT_SETTINGS = (
    "credential.helper=!gh auth git-credential",
    "user.name=github-actions[bot]",
    f"user.email={BOT_EMAIL}",
)


class WorkflowError(Exception):
    """The message says what stopped the workflow."""


def git(*args: str) -> str:
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    return _run(f"git {args[0]}", ["git", *settings, *args], "")


def gh(*args: str, stdin: str = "") -> str:
    return _run(f"gh {args[0]} {args[1]}", ["gh", *args], stdin)


def gh_json(*args: str, fields: str) -> Any:
    return json.loads(gh(*args, "--json", fields))


def _run(label: str, words: list[str], stdin: str) -> str:
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8")
    except OSError as error:
        raise WorkflowError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode:
        raise WorkflowError(f"{label} failed: {done.stderr.strip()}")
    return done.stdout.strip()
