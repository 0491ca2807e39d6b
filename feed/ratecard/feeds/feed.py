"""One feed in memory."""

from collections.abc import Callable, Mapping
from functools import cached_property

from ratecard.model.row import Header, Period, Row

Rows = Mapping[str, Row]
History = Mapping[str, list[Period]]


class Feed:
    """A header and rows that never change, with a history that is read on first use."""

    def __init__(self, header: Header, rows: Rows, read_history: Callable[[], History]) -> None:
        self.header = header
        self.rows = rows
        self._read_history = read_history

    @cached_property
    def history(self) -> History:
        return self._read_history()

    def periods(self, row_id: str) -> list[Period]:
        """Give a row's periods, or none if they end at another price and so are another feed's."""
        periods = self.history.get(row_id)
        return periods if periods and periods[-1]["rates"] == self.rows[row_id]["rates"] else []

    @cached_property
    def ids_by_name(self) -> dict[str, list[str]]:
        """Index the rows by model and by alias, in lower case."""
        index: dict[str, list[str]] = {}
        for row_id, row in self.rows.items():
            for name in {name.lower() for name in (row["model"], *row.get("aliases", ()))}:
                index.setdefault(name, []).append(row_id)
        return index
