"""One table of the report."""

from dataclasses import dataclass

Cells = list[str]

# Few enough that an ordinary day's tables fit one screen.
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
