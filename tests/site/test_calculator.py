import pytest

OPUS = "calculator.html?model=claude-opus-4-7"


def cells(page):
    return page.get_by_role("region", name="Totals").locator("tbody td")


def test_a_workload_is_priced_four_ways_and_survives_a_reload(visit, expect):
    page = visit(OPUS)
    for label, value in {
        "Shared prefix": "100000",
        "Other input": "0",
        "Output per call": "1000",
        "Calls": "500",
        "Reads per write": "499",
    }.items():
        page.get_by_role("textbox", name=label).fill(value)
    totals = [
        "$787.50",
        "$114.225−85.5%5m lifetime",
        "$393.75−50.0%",
        "$57.1125derived −92.7%",
        "1 readbreak-even at 0.278",
    ]
    expect(cells(page)).to_have_text(totals)
    page.reload()
    expect(cells(page)).to_have_text(totals)
    expect(page.locator(".notes")).to_contain_text("cache read rate 0.75 is derived")
    page.get_by_text("Show the addends").click()
    expect(page.get_by_role("region", name="Addends")).to_contain_text("49,900,000$1.50$74.85")


def test_a_dearer_write_breaks_even_later(visit, expect):
    page = visit(OPUS)
    legend = page.locator(".u-legend .u-series").nth(1)
    # One read saves 20,000 tokens at $13.50, less the write's $3.75 or $15 more.
    expect(legend).to_have_text("claude-opus-4-7, break-even at 0.278$0.195")
    page.get_by_label("Cache lifetime").select_option("1h")
    expect(cells(page).last).to_have_text("2 readsbreak-even at 1.11")
    expect(legend).to_have_text("claude-opus-4-7, break-even at 1.11−$0.03")


@pytest.mark.parametrize(
    ("query", "column", "text"),
    [
        ("model=bedrock/claude-opus-4-7", 3, "—not pricedno caching in batch"),
        ("model=cheap/claude-opus-4-7", 2, "—not pricedno batch price"),
        ("model=text-embedding-3-small", 0, "—not pricedno rate for output"),
        ("model=text-embedding-3-small&output=0", 0, "$0.41"),
        ("model=gpt-4o&lifetime=1h", 1, "—not pricedno 1h cache; it has 5m, 24h"),
        (
            "model=claude-opus-4-7&prefix=2000",
            1,
            "—not priceda prefix under 4,096 tokens is not cached",
        ),
        (
            "model=claude-opus-4-7&prefix=1.5M",
            0,
            "—not pricedtakes at most 1,000,000 tokens of input",
        ),
        (
            "model=bedrock/claude-opus-4-7&prefix=40k",
            0,
            "—not pricedtakes at most 32,768 tokens of input",
        ),
        ("model=gpt-4o&output=50k", 1, "—not pricedgives at most 16,384 tokens of output"),
        ("model=us.anthropic.claude-opus-4-7-v1:0&input=0&output=0", 0, "$363.00"),
        ("model=qwen-x00", 4, "never"),
        ("model=cheap/gratis", 0, "$0.00"),
    ],
)
def test_a_missing_rate_is_never_zero(visit, expect, query, column, text):
    expect(cells(visit(f"calculator.html?{query}")).nth(column)).to_have_text(text)


@pytest.mark.parametrize(("today", "total"), [("2026-05-31", "$56.25"), ("2026-06-01", "$45.00")])
def test_an_announced_price_counts_from_its_day(visit, expect, today, total):
    expect(cells(visit("calculator.html?model=gpt-4o", today=today)).first).to_have_text(total)


def test_models_are_added_and_removed_by_keyboard(visit, expect, site):
    page = visit(OPUS)
    models = page.get_by_role("region", name="Totals").get_by_role("link")
    page.get_by_label("Add a model").fill("4o mini")
    page.keyboard.press("Enter")
    expect(models).to_have_text(["claude-opus-4-7", "gpt-4o-mini"])
    page.get_by_role("button", name="Remove claude-opus-4-7").press("Enter")
    expect(models).to_have_text(["gpt-4o-mini"])
    assert page.url == site + "calculator.html?model=gpt-4o-mini"
    page.get_by_role("button", name="Remove gpt-4o-mini").press("Enter")
    page.reload()
    expect(page.locator("#results")).to_have_text("Add a model to price this workload.")


@pytest.mark.parametrize("calls", ["0", "-1", "1.5", "many", "", "1e12", "20.000"])
def test_an_impossible_count_is_named_and_nothing_is_priced(visit, expect, calls):
    page = visit(f"{OPUS}&calls={calls}")
    expect(page.locator("#problem")).to_contain_text("“Calls” must be a whole number from 1 to")
    expect(page.locator("#results")).to_be_empty()


def test_a_count_is_read_as_people_type_it(visit, expect):
    page = visit(f"{OPUS}&calls=1&input=0&output=0")
    for typed, total in (
        ("20k", "$0.30"),
        ("128K", "$1.92"),
        ("20,000", "$0.30"),
        ("1M", "$30.00"),
    ):
        page.get_by_role("textbox", name="Shared prefix").fill(typed)
        expect(cells(page).first).to_have_text(total)


def test_a_link_may_use_an_alias_and_name_the_default_lifetime(visit, expect):
    page = visit("calculator.html?model=claude-opus-4-7-20260101&model=gpt-4o&lifetime=5m")
    expect(cells(page).nth(1)).to_contain_text("5m lifetime")
    expect(page.get_by_role("region", name="Totals")).to_contain_text("From 2026-06-01: $2.00")


def test_a_double_click_removes_one_model(visit, expect):
    page = visit(f"{OPUS}&model=gpt-4o&model=gpt-4o-mini")
    page.get_by_role("button", name="Remove claude-opus-4-7").dblclick()
    expect(page.locator("#chosen li")).to_have_count(2)


def test_the_totals_fit_a_narrow_desktop(visit):
    page = visit(OPUS, viewport={"width": 1024, "height": 768})
    totals = page.get_by_role("region", name="Totals")
    assert totals.evaluate("(node) => node.scrollWidth <= node.clientWidth")
