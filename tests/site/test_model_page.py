import pytest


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
    expect(page.locator(".headline")).to_contain_text("confirmedread on 2026-03-02")
    expect(page.locator(".facts")).to_contain_text("2026-02-01The day the price took effect")
    unknown = " — not listed" * 3
    assert rows(page, "Token rates") == [
        "Base $15.00 $75.00 $1.50 $18.75 $30.00",
        "Batch $7.50 $37.50" + unknown,
        "Above 200,000 tokens $30.00 $112.50" + unknown,
    ]
    assert rows(page, "Fees") == ["Web search, per call Base $0.01"]
    assert rows(page, "What each source says") == [
        "lister aggregator credited 2026-03-10 input $15.00 · output $75.00 anthropic/opus",
        "vendor-page witness agrees 2026-03-02 input $15.00 · output $75.00 — none",
        "other aggregator fills 2025-11-01 batch: input — none",
        "other aggregator outdated 2025-11-01 input $20.00 · output $100.00 — none",
    ]
    present, earlier = rows(page, "Price periods")
    assert present.startswith("2026-02-01 effective date $15.00 $75.00 $1.50 lister input · output")
    assert earlier.startswith("Unknown undated $20.00 $100.00 — not listed")
    assert rows(page, "Offers")[1:] == [
        "cheap/claude-opus-4-7resale $12.00 −20.0% $60.00 −20.0% single",
        "bedrock/claude-opus-4-7resale $16.50 +10.0% $75.00 same single",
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
        ("claude-opus-4-7-20260101", "Did you meanclaude-opus-4-7"),
        ("", "No model was named"),
    ],
)
def test_a_page_says_what_stands_in_the_way_of_trust(visit, expect, row_id, words):
    expect(visit(f"model.html?id={row_id}").locator("#model")).to_contain_text(words)
