"""The branch that keeps the sources' captures as plain files."""

from pathlib import Path

from ratecard.model.times import today
from ratecard.wording.prices import counted
from ratecard_pipeline.github.tools import BOT, BOT_EMAIL, git, repository_url

BRANCH = "ratecard/captures"


def address() -> str:
    return f"{repository_url()}/raw/{BRANCH}"


def keep(folder: Path) -> str:
    """Add the folder's files to the branch. A checkout would download all the earlier ones."""
    paths = sorted(path for path in folder.glob("*/*/**/*") if path.is_file())
    if not paths:
        return "No capture to keep"
    blobs = git("hash-object", "-w", "--no-filters", "--", *map(str, paths)).split()
    tip = git("for-each-ref", "--format=%(objectname)", f"refs/remotes/origin/{BRANCH}")
    lines = [f"commit refs/heads/{BRANCH}", f"committer {BOT} <{BOT_EMAIL}> now"]
    lines += ["data <<END", f"Keep the captures of {today()}", "END", *[f"from {tip}"] * bool(tip)]
    names = (path.relative_to(folder).as_posix() for path in paths)
    lines += (f"M 100644 {blob} {name}" for blob, name in zip(blobs, names, strict=True))
    git("fast-import", "--date-format=now", stdin="\n".join((*lines, "")))
    git("push", "origin", f"refs/heads/{BRANCH}")
    return f"Kept {counted(len(paths), 'file')} on {BRANCH}"
