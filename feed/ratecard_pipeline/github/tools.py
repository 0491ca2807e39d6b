"""Reaching GitHub. No shell is involved, and long text goes in by standard input."""

import json
import os
import subprocess
from functools import partial
from typing import Any

import httpx
from tenacity import Retrying, stop_after_attempt, wait_exponential

from ratecard import RatecardError

BOT = "github-actions[bot]"
BOT_EMAIL = f"41898282+{BOT}@users.noreply.github.com"
# The checkout keeps no token; git asks `gh`, which reads GH_TOKEN.
_GIT_SETTINGS = (
    "credential.helper=!gh auth git-credential",
    f"user.name={BOT}",
    f"user.email={BOT_EMAIL}",
)


class WorkflowError(RatecardError):
    """The message says what stopped the workflow."""


def git(*args: str, stdin: str = "") -> str:
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    return _run(f"git {args[0]}", ["git", *settings, *args], stdin)


def gh(*args: str, stdin: str = "") -> str:
    return _run(f"gh {args[0]} {args[1]}", ["gh", *args], stdin)


def gh_json(*args: str, fields: str) -> Any:
    return json.loads(gh(*args, "--json", fields))


def gh_api(path: str) -> Any:
    return json.loads(gh("api", path))


def repository_url() -> str:
    return f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}"


def merges_by_itself() -> bool:
    setting = os.environ.get("RATECARD_AUTO_MERGE") or "never"
    if setting not in ("never", "routine", "always"):
        raise WorkflowError(f"RATECARD_AUTO_MERGE is never, routine or always, not {setting!r:.40}")
    return setting != "never"


def site_url() -> str:
    """Pages may name `http://` until HTTPS is enforced, and a snapshot keeps its URL for ever."""
    pages = gh_api("repos/{owner}/{repo}/pages")
    url: str = pages["html_url"].rstrip("/") + "/"
    return url if pages.get("https_enforced") else url.replace("http://", "https://", 1)


def fetch(url: str) -> bytes:
    """Use a file's public address: hundreds of API calls would exhaust the token's quota."""
    retrying = Retrying(stop=stop_after_attempt(3), wait=wait_exponential(), reraise=True)
    try:
        get = partial(httpx.get, url, follow_redirects=True, timeout=60)
        return retrying(lambda: get().raise_for_status().content)
    except httpx.HTTPError as error:
        raise WorkflowError(f"cannot download {url} ({type(error).__name__})") from error


def _run(label: str, words: list[str], stdin: str) -> str:
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8")
    except OSError as error:
        raise WorkflowError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode:
        raise WorkflowError(f"{label} failed: {done.stderr.strip()}")
    return done.stdout.strip()
