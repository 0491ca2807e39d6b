import re
import shlex
from contextlib import suppress

import pytest

from support import site_feed
from support.browser import served_site

OPUS = ["claude-opus-4-7", "bedrock/claude-opus-4-7", "cheap/claude-opus-4-7"]


def ids(page):
    return page.locator("#results tbody th > a")


def assert_rows(page, wanted):
    """A row shows its model and seller apart, and is named by its id."""
    names = "[...document.querySelectorAll('#results tbody th > a')].map((a) => a.ariaLabel)"
    with suppress(Exception):
        page.wait_for_function(
            f"(wanted) => `${{{names}}}` === `${{wanted}}`", arg=wanted, timeout=10_000
        )
    assert page.evaluate(names) == wanted


def test_labs_come_first_and_the_first_screen_needs_no_other_rows(visit, expect):
    page = visit("")
    expect(ids(page)).to_have_count(50)
    expect(page.locator("#count")).to_have_text("70 prices")
    first = page.locator("tbody tr").first
    expect(first.locator("td")).to_have_text(
        [
            "anthropic",
            "$15.00$1.50 cached",
            "$75.00",
            "$1.50",
            "1M",
            "confirmed 2026-03-02",
            "2026-02-01",
            "3",
        ]
    )

    with page.expect_request("**/resale.json"):
        page.get_by_role("button", name="Show more").click()
    expect(ids(page)).to_have_count(70)
    expect(ids(page).nth(50)).to_be_focused()
    resale = [
        "/" in name for name in ids(page).evaluate_all("(all) => all.map((a) => a.ariaLabel)")
    ]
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
    page.get_by_role("searchbox").fill(typed)
    assert_rows(page, found)


def test_filters_go_into_the_url_and_come_back_from_it(visit, expect, site):
    page = visit("")
    page.get_by_role("combobox", name="Seller").select_option("openai")
    page.get_by_role("searchbox").fill("gpt")
    assert_rows(page, ["gpt-4o", "gpt-4o-mini"])
    page.get_by_label("Include retired").check()
    page.get_by_role("button", name="Input").click()
    assert page.url == site + "?q=gpt&seller=openai&retired=1&sort=input"
    page.reload()
    assert_rows(page, ["gpt-4o-mini", "gpt-4o", "gpt-3"])
    page.get_by_role("combobox", name="Status").select_option("disputed")
    assert_rows(page, ["gpt-4o"])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("status=retired", ["gpt-3"]),
        ("q=opus&seller=*labs", ["claude-opus-4-7"]),
        ("q=opus&sort=constructor", OPUS),
        ("seller=gone", []),
        ("kind=audio", ["tts-1"]),
        ("context=200000&can=tools", ["claude-opus-4-7"]),
        ("life=ending", ["gpt-4o"]),
    ],
)
def test_links(visit, expect, query, found):
    assert_rows(visit(f"?{query}"), found)


def test_a_search_that_only_retired_rows_match_says_so(visit, expect):
    expect(visit("?q=gpt-3").locator("#results")).to_contain_text("“Include retired” finds 1")


def test_sorting_by_keyboard_leaves_an_unknown_rate_last(visit, expect):
    page = visit("?seller=openai")
    page.get_by_role("button", name="Output").focus()
    page.keyboard.press("Enter")
    assert_rows(page, ["gpt-4o-mini", "gpt-4o", "text-embedding-3-small", "tts-1"])
    page.keyboard.press("Enter")
    assert_rows(page, ["gpt-4o", "gpt-4o-mini", "text-embedding-3-small", "tts-1"])
    expect(page.locator("[aria-sort=descending]")).to_have_text("Output")


def test_only_a_free_rate_reads_as_zero(visit, expect):
    page = visit("?seller=cheap&sort=input")
    free, tiny = (page.locator("tbody tr").nth(n).locator("td.number") for n in (0, 1))
    expect(free).to_have_text(["$0.00", "$0.00", "—not listed", "—not known", "1"])
    expect(tiny).to_have_text(["≈$0.000000012", "≈$0.083333", "—not listed", "—not known", "1"])


def test_snippets_name_the_feed_beside_the_page_and_can_be_copied(visit, expect, site):
    page = visit("", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy: Subscribe").click()
    expect(page.locator("#snippets")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == site + "changes.atom"
    expect(page.locator("#snippets code").first).to_have_text(site + "prices.json")


def test_snippets_prefer_the_feeds_own_url(visit, tmp_path):
    url = "https://example.org/it's;here/prices.json"
    with served_site(site_feed.small(url=url), tmp_path) as at:
        shown, fetch, pin, atom = visit("", at=at).locator("#snippets code").all_inner_texts()
    assert shown == shlex.split(fetch)[-1] == shlex.split(pin)[-1] == url
    assert atom == url.replace("prices.json", "changes.atom")


def test_a_file_that_fails_to_load_is_reported(visit, expect, faults):
    page = visit("")
    page.route("**/resale.json", lambda route: route.fulfill(status=503))
    page.get_by_role("searchbox").fill("opus")
    expect(page.locator("#failure")).to_contain_text("site-data/resale.json (HTTP 503)")
    expect(ids(page)).to_have_count(0)
    page.unroute("**/resale.json")
    page.get_by_role("searchbox").fill("opus 4")
    assert_rows(page, OPUS)
    expect(page.locator("#failure")).to_be_hidden()
    assert all("503" in fault for fault in faults)
    faults.clear()


def test_what_people_type_finds_the_model_first(visit, expect, real_site):
    page = visit("?retired=1", at=real_site)
    for typed, first in {
        "openai/o3": "o3",
        "gpt4o": "gpt-4o",
        "Sonnet4.5": "claude-sonnet-4-5",
        "sonnet 4": "claude-sonnet-4",
        "claude-4.5-sonnet": "claude-sonnet-4-5",
        "gemini pro 2.5": "gemini-2.5-pro",
        "anthropic/claude-sonnet-4-5": "claude-sonnet-4-5",
        "meta-llama/Llama-3.3-70B-Instruct": re.compile(r"llama-3\.3-70b"),
        "sonet 4.5": "claude-sonnet-4-5",
    }.items():
        page.get_by_role("searchbox").fill(typed)
        expect(ids(page).first, typed).to_have_accessible_name(first)


def test_back_returns_to_the_same_rows_and_place(visit, expect):
    page = visit("")
    page.get_by_role("button", name="Show more").click()
    ids(page).nth(60).click()
    expect(page.locator(".answer")).to_be_visible()
    page.go_back()
    expect(ids(page).nth(60)).to_be_in_viewport()


def test_a_phone_shows_the_first_price_with_its_seller_and_cache_rate(visit, expect):
    first = visit("", viewport={"width": 390, "height": 844}).locator("tbody tr").first
    expect(first).to_be_in_viewport()
    expect(first).to_contain_text(
        re.compile(r"anthropic.*\$1\.50 cached", re.S), use_inner_text=True
    )
