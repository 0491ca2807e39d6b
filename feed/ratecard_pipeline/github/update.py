"""The daily update: from the open pull request to a rebuilt store, and on to the base branch."""

import os
import re
import shlex
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from ratecard import PriceTable
from ratecard.drift.layout import Outline, as_markdown
from ratecard.drift.outline import outline
from ratecard.drift.report import Drift, compare_feeds
from ratecard.feedfile.feed import FILES
from ratecard.text import without_secrets
from ratecard_pipeline.cli.commands.build import app as build_command
from ratecard_pipeline.github import captures, tools
from ratecard_pipeline.github.rolling import RollingPull, commit
from ratecard_pipeline.github.tools import WorkflowError, gh, gh_json, git

BRANCH = "ratecard/update"
_REPORT = "report.md"
_LARGEST_REPORT = 10_000_000


def check_store(store: Path) -> None:
    """A missing store starts as the bundled one, which would lose a running feed's history."""
    if store.is_dir():
        return
    merged = gh_json(
        "pr", "list", "--state", "merged", "--head", BRANCH, fields="isCrossRepository"
    )
    if not all(pull["isCrossRepository"] for pull in merged):
        raise WorkflowError(
            f"this repository has merged updates, but {store} holds no store. "
            'Move it there: see "Taking upstream\'s changes" in docs/publishing.md'
        )


def resume(store: Path) -> str:
    """Carry the open pull request's store over, so that its readings and decisions are kept."""
    check_store(store)
    pull = RollingPull(BRANCH)
    pull.fetch()
    if not pull.number:
        return f"No pull request is open; starting from {pull.base}"
    fork = git("merge-base", "HEAD", pull.tip)
    derived = {store / name for name in (*FILES, _REPORT)}
    carried = (_changed(fork, pull.tip) & _changed("HEAD", pull.tip)) - derived
    stray = {path for path in carried if store not in path.parents}
    if at_risk := stray | (carried & _changed(fork, "HEAD")):
        raise WorkflowError(
            f"rewriting {BRANCH} would lose its change to {min(at_risk)}; "
            "merge or close its pull request"
        )
    if carried:
        git("restore", "--source", pull.tip, "--", *map(str, sorted(carried)))
    return f"Carried {len(carried)} files over from {BRANCH}"


def _changed(old: str, new: str) -> set[Path]:
    listed = git("diff", "--name-only", "--no-renames", "-z", old, new)
    return {Path(name) for name in listed.split("\0") if name}


def build(store: Path, kept: Path) -> None:
    """Update the store. A usage error would quote a misplaced secret in the public log."""
    try:
        words = shlex.split(os.environ.get("RATECARD_BUILD_ARGS", ""))
    except ValueError as error:
        raise WorkflowError(f"RATECARD_BUILD_ARGS: {error}") from None
    for place, (before, word) in enumerate(pairwise(["", *words]), 1):
        is_mirror = re.match(r"(--source-url |\S* --source-url=)[\w-]+=", f"{before} {word}")
        if without_secrets(word) != word and not is_mirror:
            raise WorkflowError(
                f"word {place} of RATECARD_BUILD_ARGS has a URL with a password or query, "
                "which belongs in --source-url NAME=URL"
            )
    keeping = ("--keep-captures", str(kept), "--captures-url", captures.address())
    ours = ("--no-publish", "--deadline", "300", "--store", str(store), *keeping)
    build_command([*ours, *words], prog_name="ratecard build")


def propose(store: Path) -> str:
    """An update with no drift needs no pull request and no review."""
    pull, auto_merge = RollingPull(BRANCH), tools.merges_by_itself()
    if not git("status", "--porcelain", "--", str(store)):
        pull.close()
        return "Nothing changed"
    drift = _store_drift(store)
    report = outline(drift, store.as_posix())
    (store / _REPORT).write_text(f"{as_markdown(report, _LARGEST_REPORT)}\n", "utf-8")
    # A copy of the bundled store tells git to ignore these.
    git("add", "--force", "--", *(str(store / name) for name in FILES))
    commit(store, f"Update the prices to {drift.new_date}", report.summary)
    whole = f"{tools.repository_url()}/blob/{git('rev-parse', 'HEAD')}/{store.as_posix()}/{_REPORT}"
    text = f"Prices of {drift.new_date}: {report.summary}", _body(report, whole)
    if drift.found or pull.number:
        pull.show(*text)
    if drift.found and not auto_merge:
        return f"Pull request {pull.number} waits for review"
    try:
        # GitHub marks a pull request as merged once its commit is on the base branch.
        git("push", "origin", f"HEAD:refs/heads/{pull.base}")
    except WorkflowError as refusal:
        if not pull.number:
            pull.show(*text)
        return f"Pull request {pull.number} waits, since {refusal}"
    # A push with the workflow's own token starts no other workflow.
    gh("workflow", "run", "publish.yml", "--ref", pull.base)
    return f"Merged into {pull.base}, and started the publish workflow"


def _store_drift(store: Path) -> Drift:
    """Until its first update, a repository publishes the bundled feed."""
    paths = [(store / name).as_posix() for name in FILES]
    with TemporaryDirectory() as scratch:
        committed = git("ls-tree", "--name-only", "HEAD", "--", *paths).splitlines()
        if committed:
            git("checkout-index", f"--prefix={scratch}/", "--", *committed)
        old = PriceTable.load(Path(scratch, paths[0])) if committed else PriceTable()
        return compare_feeds(old.feed, PriceTable.load(paths[0]).feed)


def _body(report: Outline, whole_report: str) -> str:
    """Link to what does not fit a screen, since an email shows folded tables in full."""
    rest = "; ".join(section.title for section in report.folded)
    link = f"[The whole report]({whole_report}) also has: {rest}.\n\n" if rest else ""
    return as_markdown(replace(report, folded=[], footer=link + report.footer))
