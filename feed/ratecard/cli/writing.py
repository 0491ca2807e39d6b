"""The steps that every command which writes a store goes through."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout

from ratecard.cli.console import err, fail
from ratecard.cli.reading_sources import Reading, today
from ratecard.pipeline.corrections import CorrectionError
from ratecard.pipeline.feed_gates import feed_faults
from ratecard.pipeline.folder import LOCK_WAIT_SECONDS, commit, locked
from ratecard.pipeline.reconcile import NothingRead, Outcome, reconcile
from ratecard.pipeline.state import State
from ratecard.pipeline.store import StoreError
from ratecard_sources.common.captures import capture_files
from ratecard_sources.common.source import Capture

_FAULTS_SHOWN = 20


@contextmanager
def writing_to(*folders: Path) -> Iterator[None]:
    """Lock the folders, and turn what can go wrong with them into a message and exit code 1."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        fail("the store and the output each need a folder of their own", 2)
    # A build makes millions of objects and no cycles; collecting them takes a third of its time.
    gc.disable()
    try:
        with ExitStack() as locks:
            for folder in sorted(folders, key=Path.resolve):
                locks.enter_context(locked(folder))
            yield
    except Timeout as error:
        fail(f"another build has held {error.lock_file} for {LOCK_WAIT_SECONDS} s")
    except CorrectionError as error:
        fail(f"corrections.toml: {error}; nothing was written")
    except OSError as error:
        place = error.filename or " or ".join(map(str, folders))
        fail(f"{place}: {error.strerror}; nothing was written")
    except (StoreError, NothingRead) as error:
        fail(f"{error}; nothing was written")
    finally:
        gc.freeze()
        gc.enable()


def record(folder: Path, readings: Mapping[str, Reading]) -> None:
    with writing_to(folder):
        files: dict[str, bytes | None] = {}
        for name, reading in readings.items():
            if isinstance(reading, Capture):
                files |= capture_files(folder, name, reading)
        commit({folder: files})


def gated(state: State) -> Outcome:
    """Reconcile, and stop unless the feed gates pass."""
    outcome = reconcile(state)
    stop_on(feed_faults(outcome.state.feed, state.feed, today()), "; nothing was written")
    return outcome


def stop_on(faults: list[str], consequence: str = "") -> None:
    for fault in faults[:_FAULTS_SHOWN]:
        err.print(fault)
    if faults:
        fail(f"the feed gates found {len(faults):,} fault{'s' * (len(faults) > 1)}{consequence}")
