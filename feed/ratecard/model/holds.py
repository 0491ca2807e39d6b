"""Reading which of a row's dissent still stands."""

from ratecard.model.row import Dissent, Row


def is_open(dissent: Dissent) -> bool:
    return "outdated" not in dissent and "settled" not in dissent


def open_dissent(row: Row) -> list[Dissent]:
    return [dissent for dissent in row.get("dissent", ()) if is_open(dissent)]
