"""OpenAI's price page, as pipe tables or as the JSX that came before them."""

from ratecard.observation import Finding, SourceInfo
from ratecard_sources.common.markdown import page_text
from ratecard_sources.common.source import Capture, Source, fetch_markdown
from ratecard_sources.common.testimony import Testimony
from ratecard_sources.openai_docs.jsx import jsx_tables
from ratecard_sources.openai_docs.rows import page_threshold, read_table
from ratecard_sources.openai_docs.sections import pipe_tables


def parse(capture: Capture) -> list[Finding]:
    page = page_text(capture.body)
    testimony = Testimony("openai")
    threshold = page_threshold(page)
    for section, table in (*jsx_tables(page, testimony), *pipe_tables(page)):
        read_table(testimony, section, table, threshold)
    return testimony.findings(capture.day)


SOURCE = Source(
    SourceInfo(
        "openai-docs",
        "witness",
        "https://developers.openai.com/api/docs/pricing.md",
        "none stated",
    ),
    parse,
    fetch_markdown,
)
