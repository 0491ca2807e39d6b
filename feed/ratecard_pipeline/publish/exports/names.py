"""The ids by which callers name a row to its seller."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ratecard.identity import GATEWAYS, seller_name
from ratecard.identity.bedrock import is_bedrock_id, split_profile
from ratecard.identity.regions import split_region
from ratecard.model.row import Row


def bedrock_ids(names: Iterable[str]) -> list[str]:
    return list(filter(is_bedrock_id, names))


def names_by_row(rows: Mapping[str, Row]) -> dict[str, list[str]]:
    """Give lowercase names without seller or region. No name stands for two rows of a seller."""
    names = {row_id: [row["model"].lower()] for row_id, row in rows.items()}
    taken = {(row["seller"], names[row_id][0]) for row_id, row in rows.items()}
    claims: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row_id, row in rows.items():
        for name in _spellings(row):
            if (key := (row["seller"], name)) not in taken:
                claims[key].append(row_id)
    for (_, name), claimants in claims.items():
        if len(claimants) > 1:
            claimants = [found for found in claimants if rows[found]["status"] != "retired"]
        if len(claimants) == 1:
            names[claimants[0]].append(name)
    return {row_id: [model, *sorted(others)] for row_id, (model, *others) in names.items()}


def _spellings(row: Row) -> set[str]:
    """Other sources' keys are meters and page rows, which no caller sends."""
    seller = row["seller"]
    found = list(row.get("aliases", ()))
    for source, key in row.get("keys", {}).items():
        prefix, _, rest = key.partition("/")
        if source in ("modelsdev", "genai-prices"):
            found.append(rest)
        elif source == "litellm":
            found.append(rest if rest and seller_name(prefix) == seller else key)
        elif source in GATEWAYS:
            found.append(key)
    if seller in ("azure", "bedrock"):
        found = [split_profile(split_region(name)[1])[1] for name in found]
    return {name.lower() for name in found if name and not name.endswith(":batch")}
