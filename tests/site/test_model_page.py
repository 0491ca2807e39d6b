import shlex
from urllib.parse import quote

import pytest

from ratecard import PriceTable
from support.site_feed import HOSTILE_ID


def rows(page, table):
    found = page.get_by_role("region", name=table).locator("tbody tr")
    return [" ".join(text.split()) for text in found.all_inner_texts()]


def test_a_row_links_to_its_page(visit, expect, site):
    page = visit("?q=bedrock")
    page.get_by_role("link", name="bedrock/claude-opus-4-7").click()
    expect(page.locator("h1")).to_have_text("bedrock/claude-opus-4-7")
    expect(page.locator(".title")).to_contain_text("A resale price, set by bedrock")
    assert page.url == site + "model.html?id=bedrock/claude-opus-4-7"


def test_a_deep_link_shows_rates_evidence_history_and_resellers(visit, expect):
    page = visit("model.html?id=claude-opus-4-7")
    expect(page).to_have_title("claude-opus-4-7 · Ratecard")
    expect(page.locator(".answer")).to_have_text(
        "It costs $15.00 for input and $75.00 for output, per million tokens, "
        "as anthropic itself confirmed on 2026-03-02 (8 days ago)."
    )
    expect(page.locator(".facts").first).to_contain_text("2026-02-01The day the price took effect")
    unknown = " — not listed" * 3
    assert rows(page, "Token rates") == [
        "Base $15.00 $75.00 $1.50 $18.75 $30.00",
        "Batch $7.50 $37.50" + unknown,
        "Above 200,000 tokens $30.00 $112.50" + unknown,
    ]
    assert rows(page, "Fees") == ["Web search, per call Base $0.01"]
    assert rows(page, "What each source says") == [
        "lister aggregator credited 2026-03-10 input $15.00 · output $75.00 anthropic/opus",
        "vendor-page seller’s page agrees 2026-03-02 input $15.00 · output $75.00 — none",
        "other aggregator fills 2025-11-01 batch: input — none",
        "other aggregator outdated 2025-11-01 input $20.00 · output $100.00 — none",
    ]
    present, earlier = rows(page, "Price periods")
    assert present.startswith("2026-02-01 effective date $15.00 $75.00 $1.50 lister input · output")
    assert earlier.startswith("Unknown undated $20.00 $100.00 — not listed")
    assert rows(page, "Offers")[1:] == [
        "cheap/claude-opus-4-7 $12.00 −20.0% $60.00 −20.0% — not listed single",
        "bedrock/claude-opus-4-7 $16.50 +10.0% $75.00 same — not listed single",
    ]


def test_regions_that_charge_the_same_share_a_line(visit):
    assert rows(visit("model.html?id=gpt-4o-mini"), "Token rates") == [
        "Base $0.15 $0.60",
        "Region apac $0.18 — not listed",
        "Region eu · us $0.165 — not listed",
    ]


def test_the_chart_gives_the_period_under_the_cursor(visit, expect):
    page = visit("model.html?id=claude-opus-4-7")
    legend = page.locator(".u-legend .u-value")
    present = ["2026-02-01", "$15.00", "$75.00", "$1.50"]
    expect(legend).to_have_text(present)
    plot = page.locator(".u-over")
    # The step lies just over a quarter of the way along, so the nearest point is the later one.
    plot.hover(position={"x": plot.bounding_box()["width"] / 5, "y": 50})
    expect(legend).to_have_text(["unknown", "$20.00", "$100.00", "—"])
    page.locator("h1").hover()
    expect(legend).to_have_text(present)


@pytest.mark.parametrize(
    ("row_id", "words"),
    [
        ("gpt-4o", "Disputed. other says input $5.00 · output $15.00."),
        ("gpt-4o", "Scheduled from 2026-06-01. lister announces input $2.00 · output $8.00."),
        ("gpt-3", "Retired on 2026-02-20."),
        ("gpt-4o-mini", "No agreeing source dates this price."),
        ("gpt-4o-mini", "gives the batch price"),
        ("cheap/tiny", "$0.0000000123456"),
        ("cheap/too-cheap", "It is withheld since 2026-03-01"),
        ("__proto__", "The feed has no row with this id."),
        ("claude-opus-4-7-20260101", "It costs $15.00"),
        ("opus", "Did you meanclaude-opus-4-7"),
        ("gpt-4o", "Use $2.50 for input"),
        ("gpt-4o", "shut down on 2026-04-01 (in 22 days), and its successor is gpt-4o-mini"),
        ("gpt-4o-mini", "earlier feeds gave input $1.50 · output $6.00. Repaired on 2025-07-01"),
        (quote(HOSTILE_ID), "lister proposesinput $9.00 · output $18.00"),
        ("tts-1", "It costs $15.00 per million characters"),
        ("", "No model was named"),
    ],
)
def test_a_page_says_what_stands_in_the_way_of_trust(visit, expect, row_id, words):
    expect(visit(f"model.html?id={row_id}").locator("#model")).to_contain_text(words)


def test_sellers_of_an_open_model_stand_together_and_sort_by_price(visit, real_site):
    page = visit("model.html?id=groq/llama-3.3-70b-versatile", at=real_site)
    offers = page.get_by_role("region", name="Offers")
    offers.get_by_role("button", name="Input").click()
    page.get_by_role("button", name="Show").last.click()
    figures = offers.locator("tbody td:nth-child(2) > data")
    prices = figures.evaluate_all("(all) => all.map((one) => Number(one.value))")
    assert len(prices) > 30
    assert prices == sorted(prices)


def test_two_pin_commands_pin_both_models(visit, cli, tmp_path):
    for model in ("gpt-4o", "gpt-4o-mini"):
        words = shlex.split(
            visit(f"model.html?id={model}").locator(".snippets code").first.inner_text()
        )
        cli(*words[1 : words.index("--feed")], "--to", tmp_path / "pin.json")
    assert set(PriceTable.load(tmp_path / "pin.json").rows) == {"gpt-4o", "gpt-4o-mini"}
