"""The daily update: from a rebuilt store to a pull request, or straight to the base branch."""

import json
from pathlib import Path

from ratecard.drift.escaping import quoted
from ratecard.drift.markdown import as_markdown
from ratecard.drift.needs_review import OUTAGE_DAYS, days_since
from ratecard.drift.outline import outline, summary
from ratecard.drift.report import Drift, compare_feeds
from ratecard.feedfile.feed import COMPANIONS
from ratecard.feedfile.files import feed_of, read_feed
from ratecard.model.price import Json
from ratecard.model.row import Day, FeedDocument
from ratecard.table import MAX_BYTES, TIMEOUT
from ratecard_pipeline.github.rolling import RollingPull, commit
from ratecard_pipeline.github.tools import WorkflowError, gh, git

BRANCH = "ratecard/update"
_DECISIONS = ("corrections.toml", "accepted.json")
_NOTE = (
    "Merging is safe before anything is settled: a held row keeps its old price. To settle it "
    f"first, check out `{BRANCH}`, run the command, commit and push. The next run rewrites the "
    "branch and keeps what was changed in the store."
)


def resume(store: Path) -> str:
    """Carry the open pull request's store over, so that its dates and decisions are not lost."""
    pull = RollingPull(BRANCH)
    pull.fetch()
    if not pull.number:
        return f"No pull request is open; starting from {pull.base}"
    fork = git("merge-base", "HEAD", pull.tip)
    theirs, ours = _changed(fork, pull.tip), _changed(fork, "HEAD")
    decisions = {store / name for name in _DECISIONS}
    stray = {path for path in theirs if store not in path.parents}
    if at_risk := stray | (theirs & ours & decisions):
        raise WorkflowError(
            f"rewriting {BRANCH} would lose its change to {min(at_risk)}; "
            "merge or close its pull request"
        )
    rebuilt_since = any(store in path.parents for path in ours - decisions)
    if carried := theirs & decisions if rebuilt_since else theirs:
        git("restore", "--source", pull.tip, "--", *map(str, sorted(carried)))
    return f"Carried {len(carried)} files over from {BRANCH}"


def _changed(old: str, new: str) -> set[Path]:
    listed = git("diff", "--name-only", "--no-renames", "-z", old, new)
    return {Path(name) for name in listed.split("\0") if name}


def store_drift(store: Path) -> Drift:
    committed = git("ls-tree", "--name-only", f"HEAD:{store.as_posix()}").split()

    def before(name: str) -> Json:
        return (
            json.loads(git("show", f"HEAD:{store.as_posix()}/{name}")) if name in committed else {}
        )

    old = feed_of(
        before("prices.json"), "the committed store", lambda key: before(COMPANIONS[key].file)
    )
    return compare_feeds(old, read_feed(store / "prices.json", TIMEOUT, MAX_BYTES))


def propose(store: Path, drift: Drift, *, unattended: bool) -> str:
    """`unattended` says that the drift may merge by itself. A person's decisions never do."""
    pull = RollingPull(BRANCH)
    if not git("status", "--porcelain", "--", str(store)):
        pull.close()
        return "Nothing changed"
    decided = git("status", "--porcelain", "--", *(str(store / name) for name in _DECISIONS))
    title = f"Prices of {drift.new_date}: {summary(drift)}"
    body = f"{as_markdown(outline(drift, store.as_posix()))}\n\n{_NOTE}"
    commit(store, f"Update the prices to {drift.new_date}", summary(drift))
    if drift.found or decided or pull.number:
        pull.show(title, body)
    if decided or not unattended:
        return f"Pull request {pull.number} waits for review"
    try:
        # GitHub marks a pull request as merged once its commit is on the base branch.
        git("push", "origin", f"HEAD:refs/heads/{pull.base}")
    except WorkflowError as refusal:
        if not pull.number:
            pull.show(title, body)
        return f"Pull request {pull.number} waits, since {refusal}"
    # A push with the workflow's own token starts no other workflow.
    gh("workflow", "run", "publish.yml", "--ref", pull.base)
    return f"Merged into {pull.base}, and started the publish workflow"


def long_failures(feed: FeedDocument, today: Day) -> list[str]:
    """Count from the first failure, since a new fork's last good readings may be months old."""
    return [
        f"{name} has failed since {since}: {quoted(source.get('error') or source.get('unread'))}"
        for name, source in feed["sources"].items()
        if (since := source.get("failing_since")) and (days_since(since, today) or 0) >= OUTAGE_DAYS
    ]
