"""One pull request that is rewritten, never stacked."""

from pathlib import Path

from ratecard.model.row import Day
from ratecard_pipeline.github.tools import WorkflowError, gh, gh_json, git

_LONGEST_TITLE = 120


class RollingPull:
    """The pull request from `branch` into the branch that is checked out."""

    def __init__(self, branch: str) -> None:
        self.branch = branch
        self.tip = f"refs/remotes/origin/{branch}"
        self.base = git("branch", "--show-current")
        if not self.base:
            raise WorkflowError("no branch is checked out, so a pull request would have no base")
        wanted = ("--state", "open", "--head", branch, "--base", self.base)
        listed = gh_json("pr", "list", *wanted, fields="number,isCrossRepository,createdAt")
        # Anyone can open a pull request from a fork's branch of the same name.
        ours = next((pull for pull in listed if not pull["isCrossRepository"]), None)
        self.number: str = str(ours["number"]) if ours else ""
        self.opened: Day = ours["createdAt"][:10] if ours else ""

    def fetch(self) -> None:
        """Learn the branch's tip. `show` refuses to overwrite a later one."""
        if git("ls-remote", "--heads", "origin", self.branch):
            git("fetch", "origin", f"+refs/heads/{self.branch}:{self.tip}")
        else:
            git("update-ref", "-d", self.tip)

    def show(self, title: str, body: str) -> None:
        """Make the checked-out commit the pull request's only one."""
        seen = git("for-each-ref", "--format=%(objectname)", self.tip)
        ref = f"refs/heads/{self.branch}"
        git("push", f"--force-with-lease={ref}:{seen}", "origin", f"HEAD:{ref}")
        if len(title) > _LONGEST_TITLE:
            title = f"{title[:_LONGEST_TITLE].rpartition(', ')[0]} and more"
        text = ("--title", title, "--body-file", "-")
        if self.number:
            gh("pr", "edit", self.number, *text, stdin=body)
        else:
            address = gh(
                "pr", "create", "--head", self.branch, "--base", self.base, *text, stdin=body
            )
            self.number = address.rpartition("/")[2]

    def close(self) -> None:
        if self.number:
            gh("pr", "close", self.number, "--comment", "Nothing differs any more.")


def commit(path: Path, subject: str, body: str) -> None:
    git("add", "--", str(path))
    git("commit", "--no-verify", "-m", subject, "-m", body, "--", str(path))
