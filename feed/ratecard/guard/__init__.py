"""The spend guard: meters the OpenAI and Anthropic SDKs' calls, and stops those it should."""

from ratecard.guard.budget import Budget
from ratecard.guard.cassette import Cassette
from ratecard.guard.checks import deny_keywords
from ratecard.guard.errors import (
    BudgetExceeded,
    CallBlocked,
    CallRefused,
    ReceiptError,
    UnmeteredCall,
    UnpricedCall,
)
from ratecard.guard.event import Event
from ratecard.guard.projection import Projection
from ratecard.guard.receipts import Receipts, verify_receipts
from ratecard.guard.request import Request
from ratecard.guard.sdk import instrument

__all__ = [
    "Budget",
    "BudgetExceeded",
    "CallBlocked",
    "CallRefused",
    "Cassette",
    "Event",
    "Projection",
    "ReceiptError",
    "Receipts",
    "Request",
    "UnmeteredCall",
    "UnpricedCall",
    "deny_keywords",
    "instrument",
    "verify_receipts",
]
