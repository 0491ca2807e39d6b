"""OpenAI's price page, as pipe tables or as the JSX that came before them."""

from ratecard.model.observation import Finding, SourceInfo
from ratecard_sources.common.markdown import page_text
from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.common.source import NO_LICENSE, Capture, Source, fetch_markdown
from ratecard_sources.openai_docs.fees import read_fees
from ratecard_sources.openai_docs.jsx import jsx_tables
from ratecard_sources.openai_docs.rows import page_threshold, read_table
from ratecard_sources.openai_docs.sections import pipe_tables


def parse(capture: Capture) -> list[Finding]:
    page = page_text(capture.body)
    page_prices = PagePrices("openai")
    threshold = page_threshold(page)
    for section, table in (*jsx_tables(page, page_prices), *pipe_tables(page)):
        read_table(page_prices, section, table, threshold)
    read_fees(page, page_prices)
    return page_prices.findings(capture.day)


SOURCE = Source(
    SourceInfo(
        "openai-docs",
        "witness",
        "https://developers.openai.com/api/docs/pricing.md",
        NO_LICENSE,
        sellers=("openai",),
    ),
    parse,
    fetch_markdown,
)
