"""One feed in memory."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import NamedTuple, cast

from ratecard.model.price import Json, price_from_json
from ratecard.model.row import Header, Period, Row

Rows = Mapping[str, Row]
History = Mapping[str, list[Period]]


class Companion(NamedTuple):
    file: str
    schema: str


# The files beside prices.json, by the key under which a pin or a saved table embeds them.
COMPANIONS = {
    "history": Companion("history.json", "ratecard-history/1"),
    "unit_prices": Companion("unit-prices.json", "ratecard-unit-prices/1"),
    "unit_history": Companion("unit-history.json", "ratecard-unit-history/1"),
    "facts": Companion("facts.json", "ratecard-facts/1"),
    "billing_rules": Companion("billing-rules.json", "ratecard-billing-rules/1"),
}
FILES = ("prices.json", *(companion.file for companion in COMPANIONS.values()))


class Feed:
    """A header and rows that never change, with companions that are read on first use.

    `read` gives the document for a key of COMPANIONS, or an empty one if the feed has none.
    `unreadable` holds the ids of rows that were left out as being of a later release's form,
    those of unit prices too once these are read.
    """

    def __init__(
        self,
        header: Header,
        rows: Rows,
        read: Callable[[str], Json] = lambda _: {},
        unreadable: Collection[str] = (),
    ) -> None:
        self.header = header
        self.rows = rows
        self.unreadable = unreadable
        self._read = read
        self._documents: dict[str, Json] = {}
        self._tokens: Feed | None = None  # of a feed of unit prices

    def companion(self, key: str) -> Json:
        if key not in self._documents:
            self._documents[key] = self._read(key)
        return self._documents[key]

    @property
    def history(self) -> History:
        return cast(History, self.companion("history").get("models", {}))

    @cached_property
    def units(self) -> "Feed":
        """The unit prices as a feed of their own, with their history."""
        document = dict(self.companion("unit_prices"))
        rows = document.pop("models", {})
        header = cast(Header, {**self.header, "withheld": {}, "rows": len(rows), **document})

        def read(key: str) -> Json:
            shared = self.companion(key) if key in ("facts", "billing_rules") else {}
            return self.companion("unit_history") if key == "history" else shared

        units = Feed(header, rows, read, self.unreadable)
        units._tokens = self
        return units

    @property
    def unit_rows(self) -> Rows:
        return self.units.rows

    @cached_property
    def all_rows(self) -> dict[str, Row]:
        """The rows of both tables. An id that is in both has its row by the token."""
        return dict(self.unit_rows.items()) | dict(self.rows.items())

    @property
    def unit_history(self) -> History:
        return self.units.history

    @property
    def fact_rows(self) -> Mapping[str, Json]:
        return cast(Mapping[str, Json], self.companion("facts").get("models", {}))

    def periods(self, row_id: str) -> list[Period]:
        """Give a row's periods, or none if they end at another price and so are another feed's."""
        periods, row = self.history.get(row_id), self.rows.get(row_id)
        if not (periods and row and periods[-1]["rates"] == row["rates"]):
            return []
        # Where every price depends on an option, the variants are all there is to compare.
        same = row["rates"] or price_from_json(periods[-1]) == price_from_json(row)
        return periods if same else []

    @cached_property
    def ids_by_name(self) -> dict[str, list[str]]:
        """Index the rows by model and by alias, in lower case."""
        index: dict[str, list[str]] = {}
        for row_id, row in self.rows.items():
            for name in {name.lower() for name in (row["model"], *row.get("aliases", ()))}:
                index.setdefault(name, []).append(row_id)
        return index

    @cached_property
    def is_partial(self) -> bool:
        """Tell a pin, one seller's feed or the labs' from a feed that has every seller's rows."""
        if self._tokens:
            return self._tokens.is_partial
        if "pin" in self.header and self.header["pin"].get("subset", True):
            return True
        sellers = {row["seller"] for row in self.rows.values()}
        return len(sellers) == 1 or not any("/" in name for name in self.rows)

    def with_missing_from(self, older: "Feed") -> "Feed":
        """Give this feed with the older one's history, unit prices and facts where it has none."""
        missing = (key for key in COMPANIONS if key != "billing_rules" and not self.companion(key))
        kept = {key: older.companion(key) for key in missing}
        read = self.companion
        return Feed(self.header, self.rows, lambda key: kept.get(key) or read(key), self.unreadable)
