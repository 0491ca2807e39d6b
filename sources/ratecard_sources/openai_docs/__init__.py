"""OpenAI's price page, as pipe tables or as the JSX that came before them."""

import re

from ratecard_sources.common.page_prices import PagePrices, fee
from ratecard_sources.common.pages import price_page
from ratecard_sources.common.wording import DOLLARS
from ratecard_sources.openai_docs.jsx import jsx_tables
from ratecard_sources.openai_docs.rows import page_threshold, read_table
from ratecard_sources.openai_docs.sections import pipe_tables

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


def _read(page: str, prices: PagePrices) -> None:
    threshold = page_threshold(page)
    for section, table in (*jsx_tables(page, prices), *pipe_tables(page)):
        read_table(prices, section, table, threshold)
    with prices.reading("Tools"):  # the page states their fees once for all models
        fees = [fee(rate, amount) for rate in _FEES for amount in _FEES[rate].findall(page)]
        prices.add_to_chat_models(fees, leave_out=_WITHOUT_TOOLS)


_URL = "https://developers.openai.com/api/docs/pricing.md"
SOURCE = price_page("openai-docs", "openai", _URL, _read)
