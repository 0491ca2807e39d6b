import shlex

import pytest

from support import site_feed
from support.browser import served_site

OPUS = ["claude-opus-4-7", "bedrock/claude-opus-4-7", "cheap/claude-opus-4-7"]


def ids(page):
    return page.locator("#results tbody th > a")


def test_labs_come_first_and_the_first_screen_needs_no_other_rows(visit, expect):
    page = visit("")
    expect(ids(page)).to_have_count(50)
    expect(page.locator("#count")).to_have_text("69 prices")
    first = page.locator("tbody tr").first
    expect(first.locator("td")).to_have_text(
        ["anthropic", "$15.00", "$75.00", "$1.50", "confirmed 2026-03-02", "2026-02-01", "3"]
    )

    with page.expect_request("**/resale.json"):
        page.get_by_role("button", name="Show more").click()
    expect(ids(page)).to_have_count(69)
    expect(ids(page).nth(50)).to_be_focused()
    resale = ["/" in name for name in ids(page).all_text_contents()]
    assert resale == sorted(resale)
    assert resale[-1]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Opus 4.7", OPUS),
        ("opus bedrock", ["bedrock/claude-opus-4-7"]),
        ("claude-opus-4-7-20260101", ["claude-opus-4-7"]),
        ("gpt-4o", ["gpt-4o", "gpt-4o-mini"]),
        ("embedding", ["text-embedding-3-small"]),
    ],
)
def test_search(visit, expect, typed, found):
    page = visit("")
    page.get_by_label("Search").fill(typed)
    expect(ids(page)).to_have_text(found)


def test_filters_go_into_the_url_and_come_back_from_it(visit, expect, site):
    page = visit("")
    page.get_by_role("combobox", name="Seller").select_option("openai")
    page.get_by_label("Search").fill("gpt")
    expect(ids(page)).to_have_text(["gpt-4o", "gpt-4o-mini"])
    page.get_by_label("Include retired").check()
    page.get_by_role("button", name="Input").click()
    assert page.url == site + "?q=gpt&seller=openai&retired=1&sort=input"
    page.reload()
    expect(ids(page)).to_have_text(["gpt-4o-mini", "gpt-4o", "gpt-3"])
    page.get_by_role("combobox", name="Status").select_option("disputed")
    expect(ids(page)).to_have_text(["gpt-4o"])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("status=retired", ["gpt-3"]),
        ("q=opus&seller=*labs", ["claude-opus-4-7"]),
        ("q=opus&sort=constructor", OPUS),
        ("seller=gone", []),
    ],
)
def test_links(visit, expect, query, found):
    expect(ids(visit(f"?{query}"))).to_have_text(found)


def test_a_search_that_only_retired_rows_match_says_so(visit, expect):
    expect(visit("?q=gpt-3").locator("#results")).to_contain_text("“Include retired” finds 1")


def test_sorting_by_keyboard_leaves_an_unknown_rate_last(visit, expect):
    page = visit("?seller=openai")
    page.get_by_role("button", name="Output").focus()
    page.keyboard.press("Enter")
    expect(ids(page)).to_have_text(["gpt-4o-mini", "gpt-4o", "text-embedding-3-small"])
    page.keyboard.press("Enter")
    expect(ids(page)).to_have_text(["gpt-4o", "gpt-4o-mini", "text-embedding-3-small"])
    expect(page.locator("[aria-sort=descending]")).to_have_text("Output")


def test_only_a_free_rate_reads_as_zero(visit, expect):
    page = visit("?seller=cheap&sort=input")
    free, tiny = (page.locator("tbody tr").nth(n).locator("td.number") for n in (0, 1))
    expect(free).to_have_text(["$0.00", "$0.00", "—not listed", "1"])
    expect(tiny).to_have_text(["≈$0.000000012", "≈$0.083333", "—not listed", "1"])


def test_snippets_name_the_feed_beside_the_page_and_can_be_copied(visit, expect, site):
    page = visit("", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy: Subscribe").click()
    expect(page.locator("#snippets")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == site + "changes.atom"
    expect(page.locator("#snippets code").first).to_have_text(site + "prices.json")


def test_snippets_prefer_the_feeds_own_url(visit, tmp_path):
    feed, history = site_feed.small()
    url = "https://example.org/it's;here/prices.json"
    with served_site({**feed, "url": url}, history, tmp_path) as at:
        shown, fetch, pin, atom = visit("", at=at).locator("#snippets code").all_inner_texts()
    assert shown == shlex.split(fetch)[-1] == shlex.split(pin)[-1] == url
    assert atom == url.replace("prices.json", "changes.atom")


def test_a_file_that_fails_to_load_is_reported(visit, expect, faults):
    page = visit("")
    page.route("**/resale.json", lambda route: route.fulfill(status=503))
    page.get_by_label("Search").fill("opus")
    expect(page.locator("#failure")).to_contain_text("site-data/resale.json (HTTP 503)")
    page.unroute("**/resale.json")
    page.get_by_label("Search").fill("opus 4")
    expect(ids(page)).to_have_text(OPUS)
    expect(page.locator("#failure")).to_be_hidden()
    assert all("503" in fault for fault in faults)
    faults.clear()
