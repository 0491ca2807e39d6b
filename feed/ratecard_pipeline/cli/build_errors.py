"""Turning a build's errors into messages and exit codes."""

from collections.abc import Iterator
from contextlib import contextmanager

from ratecard.cli.console import err, fail
from ratecard_pipeline.errors import BadRequest, BuildError, FeedRefused

_FAULTS_SHOWN = 20


@contextmanager
def reported(consequence: str = "; nothing was written") -> Iterator[None]:
    try:
        yield
    except BadRequest as error:
        fail(error, 2)
    except BuildError as error:
        for fault in error.faults[:_FAULTS_SHOWN] if isinstance(error, FeedRefused) else ():
            err.print(fault)
        fail(f"{error}{consequence}")
