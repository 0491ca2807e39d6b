"""The steps that everything which writes a store goes through."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout

from ratecard.model.times import today
from ratecard_pipeline.build.errors import BadRequest, BuildError, FeedRefused
from ratecard_pipeline.gates.feed import feed_faults, unit_faults
from ratecard_pipeline.reconcile.corrections import CorrectionError
from ratecard_pipeline.reconcile.feed import NothingRead, Outcome, reconcile
from ratecard_pipeline.store import files
from ratecard_pipeline.store.atomic_write import LOCK_WAIT_SECONDS, locked
from ratecard_pipeline.store.state import State
from ratecard_sources import all_sources


@contextmanager
def writing_to(*folders: Path) -> Iterator[None]:
    """Lock the folders, and turn what can go wrong with them into a BuildError."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise BadRequest("the store and the output each need a folder of their own")
    # A build makes millions of objects and no cycles; collecting them takes a third of its time.
    gc.disable()
    try:
        with ExitStack() as locks:
            for folder in sorted(folders, key=Path.resolve):
                locks.enter_context(locked(folder))
            yield
    except Timeout as error:
        held = f"another build has held {error.lock_file} for {LOCK_WAIT_SECONDS} s"
        raise BuildError(held) from error
    except CorrectionError as error:
        raise BuildError(f"corrections.toml: {error}") from error
    except OSError as error:
        place = error.filename or " or ".join(map(str, folders))
        raise BuildError(f"{place}: {error.strerror}") from error
    except (files.StoreError, NothingRead) as error:
        raise BuildError(error) from error
    finally:
        gc.freeze()
        gc.enable()


def load_store(folder: Path) -> State:
    """Read a store. Its sources' traits come from their adapters, which may be newer than it."""
    state = files.load(folder)
    for name, source in all_sources().items():
        if name in state.sources:
            state.sources[name].info = source.info
    return state


def gated(state: State) -> Outcome:
    """Reconcile, and raise unless the feed gates pass."""
    outcome = reconcile(state)
    faults = feed_faults(outcome.state.feed, state.feed, today())
    if faults := faults + unit_faults(outcome.state.unit_feed, state.unit_feed, today()):
        raise FeedRefused(faults)
    return outcome
