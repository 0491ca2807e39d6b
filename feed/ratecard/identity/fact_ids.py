"""The line of facts.json for a name. An alias has its own if it ends apart from its row."""

from collections.abc import Container

from ratecard.identity.labs import row_id
from ratecard.identity.model_names import identify
from ratecard.model.row import Row


def fact_id(id_of_row: str, row: Row, name: str, lines: Container[str]) -> str:
    """`name` led to the row, and is written as the seller writes it."""
    spelled = spelled_id(row["seller"], name)
    return spelled if spelled in lines and spelled in alias_ids(row) else id_of_row


def alias_ids(row: Row) -> list[str]:
    """List the ids under which a row's aliases may have lines."""
    seller = row["seller"]
    ids = {spelled_id(seller, alias) for alias in row.get("aliases", ())}
    return sorted(ids - {row_id(seller, row["model"])})


def spelled_id(seller: str, name: str) -> str:
    """Give the id of a name with its date or upstream host kept."""
    return row_id(seller, identify(seller, name).spelling)
