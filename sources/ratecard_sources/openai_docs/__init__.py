"""OpenAI's price page, as pipe tables or as the JSX that came before them."""

from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.common.pages import price_page
from ratecard_sources.openai_docs.fees import read_fees
from ratecard_sources.openai_docs.jsx import jsx_tables
from ratecard_sources.openai_docs.rows import page_threshold, read_table
from ratecard_sources.openai_docs.sections import pipe_tables


def _read(page: str, page_prices: PagePrices) -> None:
    threshold = page_threshold(page)
    for section, table in (*jsx_tables(page, page_prices), *pipe_tables(page)):
        read_table(page_prices, section, table, threshold)
    read_fees(page, page_prices)


SOURCE = price_page(
    "openai-docs", "openai", "https://developers.openai.com/api/docs/pricing.md", _read
)
