"""What `ratecard-slim` leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_full_install(feature: str) -> Iterator[None]:
    """Say what to install, if an import in the block finds no package."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{feature} needs {error.name}, which ratecard-slim leaves out. "
            "Uninstall ratecard-slim, and install ratecard from the root of its repository"
        ) from error
