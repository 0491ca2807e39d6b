"""OpenAI's price page, as pipe tables or as the JSX that came before them."""

from ratecard.model.observation import Finding, SourceInfo
from ratecard_sources.common.markdown import page_text
from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.common.source import Capture, Source, fetch_markdown
from ratecard_sources.openai_docs.jsx import jsx_tables
from ratecard_sources.openai_docs.rows import page_threshold, read_table
from ratecard_sources.openai_docs.sections import pipe_tables


def parse(capture: Capture) -> list[Finding]:
    page = page_text(capture.body)
    page_prices = PagePrices("openai")
    threshold = page_threshold(page)
    for section, table in (*jsx_tables(page, page_prices), *pipe_tables(page)):
        read_table(page_prices, section, table, threshold)
    return page_prices.findings(capture.day)


SOURCE = Source(
    SourceInfo(
        "openai-docs",
        "witness",
        "https://developers.openai.com/api/docs/pricing.md",
        "none stated",
        sellers=("openai",),
    ),
    parse,
    fetch_markdown,
)
