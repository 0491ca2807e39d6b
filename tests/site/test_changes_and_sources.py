from concurrent.futures import ThreadPoolExecutor

from support.browser import previewing, rows_of
from support.server import Reply
from support.site_feed import CAPTURE, HOSTILE_ID
from support.tiny_source import backfilled


def test_changes_are_newest_first_and_a_seller_has_its_own_atom_feed(visit, expect, site):
    page = visit("changes.html")
    ids = page.locator("tbody th > a")
    expect(ids).to_have_text([HOSTILE_ID, "claude-opus-4-7"])
    expect(page.get_by_role("link", name=site + "changes.atom")).to_be_visible()

    page.get_by_role("combobox", name="Seller").select_option("anthropic")
    expect(page.locator("td .move")).to_have_text(
        ["input$20.00 to $15.00−25.0%", "output$100.00 to $75.00−25.0%"]
    )
    atom = page.get_by_role("link", name=site + "changes/anthropic.atom")
    assert "claude-opus-4-7" in page.request.get(site + atom.get_attribute("href")).text()


def test_each_change_has_one_cause_to_filter_by(visit, expect):
    page = visit("changes.html")
    expect(page.locator(".aside")).to_contain_text("1 more hidden by “Cause”")
    expect(page.locator("tbody th small").last).to_contain_text("dated by other; a new list")
    for cause, words in (
        ("seller", "By the seller, dated by other"),
        ("reported", "Reported by other alone"),
        ("correction", "Our correction, to follow other"),
    ):
        page.get_by_role("combobox", name="Cause").select_option(cause)
        expect(page.locator("tbody .status")).to_have_text([words])
        expect(page.locator("tbody .status")).to_have_class(f"{cause} status")


def test_changes_are_found_by_any_id_and_of_any_kind(visit, expect):
    page = visit("changes.html?q=claude-opus-4-7-20260101")
    expect(page.locator("tbody th > a")).to_have_text(["claude-opus-4-7"])
    page.get_by_role("searchbox").fill("tts-1")
    expect(page.locator("#results")).to_have_text("1 hidden by “Kind”.Show all")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("td .move")).to_have_text("shuts down2026-12-01")


def test_retirements_can_be_linked_to(visit, expect):
    expect(visit("changes.html?type=retired&q=GPT").locator("tbody th > a")).to_have_text(["gpt-3"])


def test_sources_show_their_state_and_age(visit):
    found = visit("sources.html").locator("#sources tbody tr").all_inner_texts()
    lister, _, other, broken = (" ".join(text.split()) for text in found)
    assert lister.startswith("lister prices.example current 2026-03-10 today")
    assert lister.endswith("2026-03-10 hash only: cccccccc aggregator 1,234 MIT")
    assert other == "other prices.example stale 2025-11-01 129 days ago — none aggregator 7 MIT"
    assert broken.startswith("broken unread Failed: ")


def test_a_kept_capture_is_linked(visit, expect):
    link = visit("sources.html").get_by_role("link", name=CAPTURE["day"])
    expect(link).to_have_attribute("href", CAPTURE["url"])


def test_a_fetch_that_fails_is_on_the_sources_page(visit, cli, server, tmp_path):
    store, public = backfilled(cli, tmp_path / "store", {"2026-03-01": {}}), tmp_path / "public"
    mirror = f"litellm={server.serve('/table.json', Reply(status=404))}?token=secret"
    options = ("--store", store, "--out", public, "--only", "litellm", "--source-url", mirror)
    with ThreadPoolExecutor() as apart:  # fetching needs an event loop, and Playwright has this one
        apart.submit(cli, "build", *options).result()
    with previewing(public, "/") as at:
        page = visit("sources.html", at=at)
    (litellm,) = (row for row in rows_of(page, "Sources") if row.startswith("litellm"))
    assert "Failed" in litellm
    assert "Its last good reading is used. 2026-03-01" in litellm
    assert "The latest build failed to read 1." in page.locator("#sources").inner_text()


def test_a_seller_is_found_in_any_case(visit, expect):
    for query in ("q=Anthropic", "seller=Anthropic"):
        page = visit(f"changes.html?{query}")
        expect(page.locator("tbody th > a")).to_have_text(["claude-opus-4-7"])
        expect(page.locator("#snippets")).to_contain_text("changes/anthropic.atom")


def test_what_ends_soon_is_listed_with_its_successor_and_an_atom_feed(visit, expect, site):
    page = visit("shutdowns.html")
    expect(page.locator("tbody a:visible")).to_have_text(["gpt-4o", "gpt-4o-mini"])
    (row,) = rows_of(page, "Shutdown table")
    assert "$2.50 input · $10.00 output" in row
    assert "gpt-4o-mini $0.15 input · $0.60 output" in row
    atom = page.locator("#snippets a").get_attribute("href")
    assert "<feed" in page.request.get(site + atom).text()


def test_a_search_finds_a_shutdown_by_any_id_on_any_day(visit, expect):
    page = visit("shutdowns.html")
    for typed, words in (
        ("gpt-4o-2024-11-20", "2026-04-01"),
        ("openai/gpt-4o-2024-08-06", "2026-01-15"),
        ("tts-1", "2026-12-01"),
        ("o1 price", "gpt-4o-mini$0.15 input · $0.60 output; replaces o3"),
    ):
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator("tbody tr").first).to_contain_text(words)
    page.get_by_role("combobox", name="When").select_option("soon")
    expect(page.locator("#results")).to_have_text("1 hidden by “When”.Show all")
    page.get_by_role("searchbox").fill("openrouter/o1")
    expect(page.locator("#results")).to_have_text(
        "No shutdown date is known for openrouter/o1. its lab shut it down"
    )
