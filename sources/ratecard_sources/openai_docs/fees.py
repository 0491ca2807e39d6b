"""The built-in tools' fees, which the page states once for all models."""

import re
from collections.abc import Iterator

from ratecard.model.money import THOUSANDTH, scaled
from ratecard.model.price import BASE
from ratecard_sources.common.page_prices import PagePrices, Statement
from ratecard_sources.common.wording import DOLLARS, dollars

# From a tool's label to its amount, in a table's row or in JSX, with no other amount between.
_PER_THOUSAND = rf"[^$]{{0,120}}{DOLLARS} / 1k calls"
_FEES = {
    # Not the preview tool, which is dearer on models that do not reason.
    "web_search_per_call": re.compile(rf"(?<!Image )Web search \(all models\){_PER_THOUSAND}"),
    "file_search_per_call": re.compile(
        rf"File search(?: tool call|(?s:.{{0,160}}?)Tool call){_PER_THOUSAND}"
    ),
}
# The search models have a fee of their own, and the oldest models have no tools.
_WITHOUT_TOOLS = re.compile(r".*-search.*|davinci.*|babbage.*|gpt-3.*|gpt-4(-.*)?|o1-mini")


def read_fees(page: str, page_prices: PagePrices) -> None:
    with page_prices.reading("Tools"):
        stated = list(_statements(page))
        page_prices.add_to_chat_models(stated, leave_out=_WITHOUT_TOOLS)


def _statements(page: str) -> Iterator[Statement]:
    for rate, pattern in _FEES.items():
        for amount in pattern.findall(page):
            yield Statement(BASE, rate, scaled(dollars(amount), THOUSANDTH))
