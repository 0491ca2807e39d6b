"""Who sells a model, who made it, and which spellings mean the same one.

`tables.json` decides all of it. Nothing is matched by prefix or likeness.
"""

from ratecard.identity.labs import is_resale, lab_of, maker_of, row_id
from ratecard.identity.model_names import Name, identify
from ratecard.identity.sellers import GATEWAYS, seller_name

__all__ = [
    "GATEWAYS",
    "Name",
    "identify",
    "is_resale",
    "lab_of",
    "maker_of",
    "row_id",
    "seller_name",
]
