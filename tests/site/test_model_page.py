import shlex
from urllib.parse import quote

import pytest

from ratecard import PriceTable
from support.browser import rows_of
from support.site_feed import CAPTURE, HOSTILE_ID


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
    expect(page.locator(".facts").first).to_contain_text(
        "2026-02-01 effectiveThe day the price took effect"
    )
    unknown = " — not listed" * 3
    assert rows_of(page, "Token rates") == [
        "Base $15.00 $75.00 $1.50 $18.75 $30.00",
        "Batch $7.50 $37.50" + unknown,
        "Above 200,000 tokens $30.00 $112.50" + unknown,
    ]
    assert rows_of(page, "Fees") == ["Web search, per call Base $0.01"]
    assert rows_of(page, "What each source says") == [
        "vendor-page seller’s page decides 2026-03-02 input $15.00 · output $75.00 Opus 4.7",
        "lister aggregator agrees 2026-03-10 input $15.00 · output $75.00 anthropic/opus",
        "other aggregator fills 2025-11-01 batch: input — none",
        "other aggregator outdated 2025-11-01 input $20.00 · output $100.00 — none",
    ]
    present, earlier = rows_of(page, "Price periods")
    assert present.startswith("2026-02-01 effective date $15.00 $75.00 $1.50 lister input · output")
    assert earlier.startswith("Unknown undated $20.00 $100.00 — not listed")
    assert present.endswith("by the seller, dated by other; a new list")
    assert rows_of(page, "Offers")[1].startswith(
        "bedrock/claude-opus-4-7 $16.50 +10.0% $75.00 same"
    )


def test_evidence_leads_to_the_sources_own_entry(visit, expect):
    page = visit("model.html?id=claude-opus-4-7")
    evidence = page.locator(".facts").first
    expect(evidence).to_contain_text("vendor-pageIts entry is Opus 4.7")
    expect(evidence.get_by_role("link", name=CAPTURE["day"])).to_have_attribute(
        "href", CAPTURE["url"]
    )
    expect(page.locator(".snippets")).to_contain_text("ratecard evidence claude-opus-4-7 --feed")
    cited = visit("model.html?id=gpt-4o-mini").get_by_role("link", name="seller.example")
    expect(cited).to_have_attribute("href", "https://seller.example/pricing")


def test_a_source_that_differs_on_one_rate_has_one_stance(visit):
    _, other = rows_of(visit("model.html?id=gemini-lite"), "What each source says")
    assert "disputes 2025-11-01 batch: input $0.20 Its input and output are ours." in other


def test_an_announced_price_counts_from_its_day(visit, expect):
    page = visit("model.html?id=gpt-4o", today="2026-06-01")
    expect(page.locator(".answer strong")).to_contain_text("$2.00 for input and $8.00")
    assert rows_of(page, "Token rates") == ["Base $2.00 $8.00"]


def test_other_sellers_start_from_established_ones_and_sort_as_the_home_page_does(visit, expect):
    page = visit("model.html?id=open-120b&sort=-input")
    offers = page.get_by_role("region", name="Offers").get_by_role("link")
    expect(offers).to_have_text(["groq/open-120b", "together/open-120b"])
    page.get_by_role("button", name="Show all").click()
    page.reload()
    expect(offers.last).to_have_text("cheap/open-120b")
    heading = visit("model.html?id=claude-opus-4-7&sort=cache").locator("[aria-sort]")
    expect(heading).to_have_text("Cache read")


def test_regions_that_charge_the_same_share_a_line(visit):
    assert rows_of(visit("model.html?id=gpt-4o-mini"), "Token rates") == [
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


SENTENCES = [
    ("gpt-4o", "Sources differ: for input use $2.50, where other gives $5.00; for output use"),
    ("gpt-4o", "Scheduled from 2026-06-01. lister announces input $2.00 · output $8.00."),
    ("gpt-3", "Retired on 2026-02-20."),
    ("cheap/tiny", "No source dates this price."),
    ("cheap/tiny", "Only its hash is kept: cccc"),
    ("gpt-4o-mini", "openai itself last gave it on 2025-12-01 (99 days ago)"),
    ("gpt-4o-mini", "As of2025-06-01 observedThe "),
    ("gemini-image", "It costs $60.00 for image output, $0.50 for input and $3.00 for text"),
    ("gemini-image", "No source says how many tokens an image takes"),
    ("gemini-transcribe", "It costs $6.00 for audio input, $2.50 for text input and"),
    ("gemini-lite", "Sources differ: for input (batch) use $0.15, where other gives $0.20."),
    ("us.anthropic.claude-opus-4-7-v1:0", "$18.15 for input and $82.50 for output"),
    ("bedrock/claude-opus-4-7", "Longest input32,768 tokens"),
    ("gpt-4o-2024-08-06", "It was shut down on 2026-01-15"),
    ("gpt-4o-2024-11-20", "It will be shut down on 2026-04-01"),
    ("o1", "Its successor is o3, which is not on sale. The next is gpt-4o-mini, at $0.15"),
    ("o3", "it cost $2.00 for input and $8.00 for output, per million tokens. Calls are now"),
    ("openrouter/o1", "At its lab, it was shut down on 2025-10-27."),
    ("Open-120B", "Its price depends on the seller. The feed has 3 offers."),
    ("gpt-4o-mini", "gives the batch price"),
    ("cheap/tiny", "$0.0000000123456"),
    ("cheap/too-cheap", "It is withheld since 2026-03-01"),
    ("__proto__", "The feed has no row with this id."),
    ("claude-opus-4-7-20260101", "It costs $15.00"),
    ("opus", "Did you meanclaude-opus-4-7"),
    ("gpt-4o", "Use $2.50 for input"),
    ("gpt-4o", "shut down on 2026-04-01 (in 22 days). Its successor is gpt-4o-mini, at $0.15"),
    ("gpt-4o-mini", "earlier feeds gave input $1.50 · output $6.00. Repaired on 2025-07-01"),
    (quote(HOSTILE_ID), "Capture2026-02-15SHA-256 dede"),
    (quote(HOSTILE_ID), "A change is held: for input use $1.00, where lister gives $9.00"),
    (quote(HOSTILE_ID), "The old price applies until lister repeats the change or someone"),
    ("tts-1", "It costs $15.00 per million characters"),
    ("", "No model was named"),
]


@pytest.mark.parametrize("row_id", dict(SENTENCES))
def test_a_page_says_what_to_use_and_what_stands_in_the_way_of_trust(visit, expect, row_id):
    model = visit(f"model.html?id={row_id}").locator("#model")
    for words in (words for its, words in SENTENCES if its == row_id):
        expect(model).to_contain_text(words)


def test_sellers_of_an_open_model_stand_together_and_sort_by_price(visit, real_site):
    page = visit("model.html?id=groq/llama-3.3-70b-versatile", at=real_site)
    offers = page.get_by_role("region", name="Offers")
    offers.get_by_role("button", name="Input", exact=True).click()
    page.get_by_role("button", name="Show all").click()
    page.get_by_role("button", name="Show").last.click()
    figures = offers.locator("tbody td:nth-child(2) > data")
    prices = figures.evaluate_all("(all) => all.map((one) => Number(one.value))")
    assert len(prices) > 30
    assert prices == sorted(prices)


def test_two_pin_commands_pin_both_models(visit, cli, tmp_path):
    for model in ("gpt-4o", "gpt-4o-mini"):
        words = shlex.split(
            visit(f"model.html?id={model}").locator(".snippets code").nth(1).inner_text()
        )
        cli(*words[1 : words.index("--feed")], "--to", tmp_path / "pin.json")
    assert set(PriceTable.load(tmp_path / "pin.json").rows) == {"gpt-4o", "gpt-4o-mini"}
