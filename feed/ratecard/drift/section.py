"""One table of the report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

Cells = list[str]
_Record = TypeVar("_Record", bound=Mapping[str, object])

# Few enough that the labs' price changes begin on the first screen.
FEW = 3


@dataclass
class Section:
    title: str
    headings: Cells
    rows: list[Cells]
    in_view: int = 0  # how many rows stand before the fold

    def __post_init__(self) -> None:
        """Leave out a column that no row fills."""
        filled = [any(column) for column in zip(*self.rows, strict=True)]
        if not all(filled):
            self.headings, *self.rows = (
                [cell for cell, keep in zip(row, filled, strict=True) if keep]
                for row in (self.headings, *self.rows)
            )


def labs_first(records: Iterable[_Record]) -> list[_Record]:
    return sorted(records, key=lambda record: "/" in str(record["id"]))
