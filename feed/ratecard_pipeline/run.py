"""One build: the sources' captures go into the log, and the feed is made from the log."""

import gc
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from ratecard.model.observation import SourceError
from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.model.times import today
from ratecard.text import printable, without_secrets
from ratecard_pipeline.errors import BadRequest, BuildError, FeedRefused
from ratecard_pipeline.feed_gates import document_faults
from ratecard_pipeline.ingest.capture import Parsed
from ratecard_pipeline.log import LEFT_OUT, Decision, Reading, SourceLog, Store, encoded
from ratecard_pipeline.reconcile.corrected import came_on
from ratecard_pipeline.reconcile.feed import Outcome
from ratecard_pipeline.store import files
from ratecard_pipeline.store.atomic_write import LOCK_WAIT_SECONDS, Files, commit, locked
from ratecard_sources import all_sources
from ratecard_sources.common.captures import capture_files, capture_hash, kept_files
from ratecard_sources.common.source import Capture, Source


class Failure(NamedTuple):
    day: Day
    error: SourceError


Answer = Capture | Failure


class Keeping(NamedTuple):
    """Where the captures that add to the log are kept, and of which sources."""

    folder: Path
    url: str
    sources: Collection[str]


@dataclass
class Report:
    """What one command read. The errors' own words are shown, and never stored."""

    parsed: dict[str, Parsed] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    days: set[Day] = field(default_factory=set)  # of the readings that it added


@contextmanager
def writing_to(*folders: Path) -> Iterator[None]:
    """Lock the folders, and turn what can go wrong with them into a BuildError."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise BadRequest("the store, the output and the captures each need a folder of their own")
    # A build makes millions of objects and frees few; collecting them takes a third of its time.
    gc.disable()
    try:
        with ExitStack() as locks:
            for folder in sorted(folders, key=Path.resolve):
                locks.enter_context(locked(folder))
            yield
    except Timeout as error:
        held = f"another build has held {error.lock_file} for {LOCK_WAIT_SECONDS} s"
        raise BuildError(held) from error
    except OSError as error:
        place = error.filename or " or ".join(map(str, folders))
        raise BuildError(f"{place}: {error.strerror}") from error
    finally:
        gc.freeze()
        gc.enable()


def take(store: Store, source: Source, answer: Answer, report: Report) -> Reading:
    """Put one answer into its source's log."""
    name, content = source.info.name, None
    reading = Reading(answer.day, failure="fetch")
    try:
        if isinstance(answer, Failure):
            raise answer.error
        reading.failure = "unreadable"
        report.parsed[name] = Parsed(source, answer)
        reading, content = Reading(answer.day, capture_hash(answer)), report.parsed[name].content
        report.errors.pop(name, None)
    except SourceError as error:
        report.errors[name] = printable(without_secrets(str(error)))
    if store.logs.setdefault(name, SourceLog()).add(reading, content) and content:
        report.days.add(answer.day)
    return reading


def reconciled(store: Store) -> Outcome:
    infos = {name: source.info for name, source in all_sources().items()}
    if unknown := sorted(store.logs.keys() - infos.keys()):
        raise BuildError(f"the store has a log of {unknown[0]}, a source of a later release")
    note_corrections(store)
    return Outcome(store, infos)


def note_corrections(store: Store) -> None:
    """Log the day on which each correction came, since one without a `from` starts then."""
    for one in store.corrections:
        if store.date and not came_on(one, store.decisions):
            price = encoded(one.price)
            store.decisions.append(
                Decision(today(), one.id, "correct", store.date, one.reason, price=price)
            )


def replayed(folder: Path) -> Outcome:
    """Give what follows from a store, and write nothing."""
    with writing_to():
        return reconciled(files.load(folder))


def gated(outcome: Outcome, lost_since: Day = "9999") -> dict[str, Json]:
    """Give the feed's documents, or raise if the feed gates fail."""
    documents = outcome.documents()
    if faults := document_faults(documents, lost_since, today()):
        raise FeedRefused(faults)
    return documents


def save(store: Store, folder: Path, outcome: Outcome) -> None:
    commit({folder: files.changes(store, folder) | files.feed_files(gated(outcome))})


def build(
    answers: Mapping[str, Answer],
    folder: Path,
    out: Path | None,
    *,
    url: str | None = None,
    without: Collection[str] = (),
    strict: bool = False,
    allow_loss: bool = False,
    keeping: Keeping | None = None,
    private: Collection[str] = (),
    keep_snapshots: int | None = None,
) -> tuple[Outcome, Report]:
    """Write every folder or none. With `strict`, a source that failed writes none.

    The captures of the `private` sources hold a secret, and are copied nowhere.
    """
    sources, report = all_sources(), Report()
    with writing_to(*filter(None, (folder, out, keeping and keeping.folder))):
        store, kept = files.load(folder), dict[str, bytes]()
        last_day = store.date
        for name in without:
            leave_out(store, name)
        for name, answer in answers.items():
            reading = take(store, sources[name], answer, report)
            is_kept = keeping and name in keeping.sources and any(reading.changes.tables())
            if keeping and is_kept and isinstance(answer, Capture):
                own = kept_files(name, answer)
                kept, reading.url = kept | own, keeping.url and f"{keeping.url}/{next(iter(own))}"
        outcome = reconciled(store)
        for name, answer in answers.items():
            state = outcome.replay.sources[name]
            if state.failure and state.hold:
                report.errors.setdefault(name, state.hold["reason"])
            is_whole = state.info.kept_whole and name not in private
            if is_whole and isinstance(answer, Capture) and capture_hash(answer) == state.sha256:
                store.documents[name] = answer.body
        if strict and report.errors:
            return outcome, report
        # An older capture only fills in the past, so it cannot lose rows.
        new_days = [day for day in report.days if day >= last_day and not allow_loss]
        documents = gated(outcome, min(new_days, default="9999"))
        feed = files.feed_files(documents)
        changes: dict[Path, Files] = {folder: files.changes(store, folder) | feed}
        if keeping:
            changes[keeping.folder] = kept
        if out:
            from ratecard_pipeline.publish import folder as publishing  # slow to import

            outcome.replay.rows.clear()  # Publishing needs the memory, and not these.
            changes[out] = publishing.published_files(outcome, documents, feed, store, out, url)
        commit(changes, rebuildable=out)
        if out and keep_snapshots:
            publishing.prune_snapshots(out, keep_snapshots)
    return outcome, report


def leave_out(store: Store, name: str) -> None:
    log = store.logs.setdefault(name, SourceLog())
    day = log.readings[-1].day if log.readings else store.date or today()
    log.add(Reading(day, failure=LEFT_OUT))
    store.documents[name] = b""


def record(folder: Path, answers: Mapping[str, Answer]) -> None:
    """Keep the raw captures in the layout that `--captures` reads."""
    with writing_to(folder):
        changes: dict[str, bytes | None] = {}
        for name, answer in answers.items():
            if isinstance(answer, Capture):
                changes |= capture_files(folder, name, answer)
        commit({folder: changes})
