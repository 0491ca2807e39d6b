"""What holds for all three witnesses, mostly on the vendors' real pages."""

import pytest

from ratecard.model.observation import Problem, SourceError
from ratecard_sources import anthropic_docs, gemini_docs, openai_docs
from support.pages import Reading

SOURCES = {
    "anthropic": anthropic_docs.SOURCE,
    "openai": openai_docs.SOURCE,
    "gemini": gemini_docs.SOURCE,
}
# Each page, with how many models it prices per token, and one of them.
PAGES = [
    ("anthropic", "2025-10-21", 10, "claude-sonnet-4", "above 200,000 tokens", "6", "22.5"),
    ("anthropic", "2026-02-18", 12, "claude-opus-4-6", "fast, above 200,000 tokens", "60", "225"),
    ("anthropic", "2026-07-25", 15, "claude-sonnet-5", "batch", "1", "5"),
    ("anthropic", "2026-08-21", 15, "claude-opus-4-8", "fast", "10", "50"),
    ("anthropic", "2026-11-04", 20, "claude-haiku-5-5", "above 100,000 tokens", "0.5", "2.5"),
    ("openai", "2026-04-03", 46, "o3-deep-research", "base", "10", "40"),
    ("openai", "2026-06-26", 18, "gpt-5.3-codex", "priority", "3.5", "28"),
    ("openai", "2026-07-15", 51, "gpt-5.6-sol", "flex", "2.5", "15"),
    ("openai", "2026-09-29", 40, "gpt-6-astra", "above 272,000 tokens", "20", "75"),
    ("openai", "2026-10-22", 7, "gpt-5.4-mini", "base", "0.75", "4.5"),
    ("openai", "2026-11-24", 2, "gpt-6.2-sol", "ultrafast, above 272,000 tokens", "12", "45"),
    ("gemini", "2025-12-07", 25, "gemini-2.5-pro", "batch, above 200,000 tokens", "1.25", "7.5"),
    ("gemini", "2026-11-09", 4, "gemini-4-argon", "base", "2", "10"),
]


def real_page(shared, vendor, day):
    return next(shared.glob(f"*/{vendor}-docs/{day}*.md")).read_bytes()


@pytest.mark.parametrize(("vendor", "day", "count", "name", "when", "input_", "output"), PAGES)
def test_every_layout_is_read(shared, vendor, day, count, name, when, input_, output):
    read = Reading(SOURCES[vendor], real_page(shared, vendor, day), day)
    assert (len(read.models), read.reasons(Problem)) == (count, [])
    assert {f"input={input_}", f"output={output}"} <= set(read.price(name)[when].split())


@pytest.mark.parametrize(("vendor", "day"), [page[:2] for page in PAGES])
def test_a_page_saved_on_windows_reads_the_same(shared, vendor, day):
    body = real_page(shared, vendor, day)
    saved = b"\xef\xbb\xbf" + body.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    source = SOURCES[vendor]
    assert Reading(source, saved, day).findings == Reading(source, body, day).findings


@pytest.mark.parametrize(("vendor", "day"), [("openai", "2026-02-26"), ("gemini", "2025-10-15")])
def test_a_real_page_without_readable_prices_is_a_failed_read(shared, vendor, day):
    with pytest.raises(SourceError, match="no readable text-model prices"):
        Reading(SOURCES[vendor], real_page(shared, vendor, day), day)


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "no readable text-model prices"),
        (b"# Pricing\n\nFrom $5 a month.\n", "no readable text-model prices"),
        (b"\n<!DOCTYPE html><html><body>Sign in</body></html>", "HTML where markdown"),
        ("# Pricing".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_no_price_page_is_a_failed_read(source, body, cause):
    with pytest.raises(SourceError, match=cause):
        Reading(source, body)
