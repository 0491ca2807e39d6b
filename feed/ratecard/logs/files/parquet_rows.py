"""Parquet files, read a batch of rows at a time."""

import io
from itertools import chain
from typing import Any

from ratecard.errors import LogError
from ratecard.logs.records import Rows

MARK = b"PAR1"


def parquet_rows(binary: Any, name: str) -> Rows:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise LogError(f"{name} is Parquet, which needs: pip install 'ratecard[parquet]'") from None
    try:
        file = parquet.ParquetFile(binary if binary.seekable() else io.BytesIO(binary.read()))
        batches = (batch.to_pylist(maps_as_pydicts="strict") for batch in file.iter_batches(4096))
        yield from enumerate(chain.from_iterable(batches), 1)
    except (ArrowException, KeyError, ValueError) as error:
        raise LogError(f"cannot read {name} as Parquet: {error}") from error
