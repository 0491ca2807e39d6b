"""What a client in any language needs beside the feed."""

import json
from importlib.resources import files

from ratecard.billing import settle
from ratecard.billing.tiers import SPELLINGS
from ratecard.identity.tables import TABLES
from ratecard.model.note import INCOMPLETE
from ratecard.model.price import Json
from ratecard.model.rates import FEES, RATES, UNIT_RATES, RateType
from ratecard.usage import shapes
from ratecard.usage.responses import SELLER_MARKS, TIME_KEYS


def client_tables() -> bytes:
    """The tables that resolve ids, name rates and read usage, and the rules for an older feed."""
    document = {
        "schema": "ratecard-client-tables/1",
        "identity": TABLES,
        "rates": [_rate(rate) for rate in RATES.values()],
        "tiers": SPELLINGS,
        "usage": {**shapes.tables(), "seller_marks": SELLER_MARKS, "time_keys": TIME_KEYS},
        "incomplete": INCOMPLETE,
        "rule_sets": settle.WRITTEN,
    }
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def _rate(rate: RateType) -> Json:
    group = "unit" if rate.name in UNIT_RATES else "fee" if rate.name in FEES else "tokens"
    return {name: v for name, v in rate._asdict().items() if name != "plausible"} | {"group": group}


def client_files() -> dict[str, bytes]:
    vectors = files("ratecard.billing") / "conformance.json"
    return {"client-tables.json": client_tables(), "conformance.json": vectors.read_bytes()}
