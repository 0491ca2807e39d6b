import re
import shlex
from contextlib import suppress

import pytest

from support import site_feed
from support.browser import rows_of, served_site

EVERYTHING = "seller=&life=&free=1&retired=1"
OPUS = ["claude-opus-4-7", "bedrock/claude-opus-4-7"]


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


def test_the_labs_newest_widely_sold_models_lead_and_need_no_index(visit, expect):
    page = visit("")
    expect(ids(page)).to_have_count(30)
    assert ids(page).all_inner_texts()[:3] == ["qwen-x02", "qwen-x01", "claude-opus-4-7"]
    expect(page.locator("tbody tr").nth(2).locator("td")).to_have_text(
        [
            "anthropic",
            "$15.00$1.50 cached",
            "$75.00",
            "$1.50",
            "1M",
            "confirmed 2026-03-02",
            "2026-02-01 effective",
            "3",
        ]
    )

    with page.expect_request("**/index.json"):
        page.get_by_role("button", name="Show more").click()
    expect(ids(page)).to_have_count(74)
    expect(ids(page).nth(30)).to_be_focused()
    resale = [
        "/" in name for name in ids(page).evaluate_all("(all) => all.map((a) => a.ariaLabel)")
    ]
    assert resale == sorted(resale)
    assert resale[-1]


def test_search(visit):
    page = visit("")
    for typed, found in (
        ("Opus 4.7", OPUS),
        ("aws opus", ["bedrock/claude-opus-4-7"]),
        ("claude opus 4.7 API price", OPUS),
        ("opus 7", []),
        ("opus 4.7 by anthropic", OPUS),
        ("claude-opus-4-7-20260101", ["claude-opus-4-7"]),
        ("claude op", OPUS),
        ("gpt4o", ["gpt-4o", "gpt-4o-mini"]),
        ("opsu", OPUS),
        ("embedding", ["text-embedding-3-small"]),
        ("transcription", ["gemini-transcribe", "whisper-1"]),
        ("gpt-4o-2024-08-06", ["gpt-4o-2024-08-06", "gpt-4o"]),
        ("gratis", ["cheap/gratis"]),
        ("gpt-3", ["gpt-3"]),
    ):
        page.get_by_role("searchbox").fill(typed)
        assert_rows(page, found)


def test_a_short_name_is_a_whole_word(visit):
    assert_rows(visit(f"?q=o3&sort=input&{EVERYTHING}"), ["o3"])


@pytest.mark.parametrize(
    ("query", "today", "text"),
    [
        ("q=us.anthropic.claude-opus-4-7-v1:0+price", site_feed.DATE, r"us .* \$18.15 \$82.50"),
        ("q=whisper", "2026-06-01", r"\$0.18 per audio hour"),
        ("q=gemini-image", site_feed.DATE, r"\$0.50 \$60.00 image output text \$3.00"),
        ("q=gemini-transcribe", site_feed.DATE, r"\$6.00 audio input text \$2.50 \$10.00"),
        ("q=gpt-4o", "2026-05-31", r"\$2.50 \$10.00"),
        ("q=gpt-4o", "2026-06-01", r"\$2.00 \$8.00"),
        ("q=openrouter/o1", site_feed.DATE, "its lab shut it down"),
    ],
)
def test_a_row_gives_what_a_call_is_billed_today(visit, query, today, text):
    assert re.search(text, rows_of(visit(f"?{query}", today=today), "Price table")[0])


def test_a_comparison_starts_from_paid_live_offers_of_established_sellers(visit, expect):
    page = visit("?sort=input")
    expect(ids(page).first).to_have_text("text-embedding-3-small")
    expect(page.locator(".aside")).to_contain_text(
        "30 more hidden by “Seller”, “Life”, “Include free” and “Include retired”."
    )
    page.get_by_role("button", name="Show all").click()
    expect(ids(page).first).to_have_text(re.compile("gratis|hy3"))
    page.reload()
    expect(page.locator("#count")).to_have_text("104 prices")


def test_a_search_names_the_filter_that_hides_a_match_and_a_withheld_id(visit, expect):
    page = visit("?q=opus&kind=audio&seller=")
    expect(page.locator("#results")).to_have_text("3 hidden by “Kind”.Show all")
    page.get_by_role("searchbox").fill("too-cheap")
    expect(page.locator("#results")).to_contain_text("Withheld as doubtful: cheap/too-cheap")


def test_filters_go_into_the_url_and_come_back_from_it(visit, expect, site):
    page = visit("")
    page.get_by_role("combobox", name="Seller").select_option("openai")
    page.get_by_role("searchbox").fill("gpt")
    assert_rows(page, ["gpt-4o-mini", "gpt-4o"])
    page.get_by_label("Include retired").check()
    page.get_by_role("button", name="Input", exact=True).click()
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
        ("kind=audio&sort=input", ["gemini-transcribe", "whisper-1", "tts-1", "tts-1-hd"]),
        ("q=tts&sort=-input", ["tts-1-hd", "tts-1"]),
        ("context=200000", ["claude-opus-4-7"]),
        ("can=tools", ["claude-opus-4-7"]),
        ("q=gpt&status=confirmed,corroborated,single", ["gpt-4o-mini"]),
        ("life=ending", ["gpt-4o"]),
    ],
)
def test_links(visit, expect, query, found):
    assert_rows(visit(f"?{query}"), found)


def test_sorting_by_keyboard_leaves_an_unknown_rate_last(visit, expect):
    page = visit("?seller=openai")
    page.get_by_role("button", name="Output").focus()
    page.keyboard.press("Enter")
    assert_rows(
        page, ["gpt-4o-mini", "gpt-4o", "whisper-1", "tts-1", "tts-1-hd", "text-embedding-3-small"]
    )
    page.keyboard.press("Enter")
    assert_rows(
        page, ["gpt-4o", "gpt-4o-mini", "tts-1-hd", "tts-1", "whisper-1", "text-embedding-3-small"]
    )
    expect(page.locator("[aria-sort=descending]")).to_have_text("Output")


def test_only_a_free_rate_reads_as_zero(visit, expect):
    page = visit("?seller=cheap&sort=input&free=1")
    free, tiny = (page.locator("tbody tr").nth(n).locator("td.number") for n in (0, 1))
    expect(free).to_have_text(["$0.00", "$0.00", "—not listed", "—not known", "1"])
    expect(tiny).to_have_text(["≈$0.000000012", "≈$0.083333", "—not listed", "—not known", "1"])


def test_snippets_name_the_feed_beside_the_page_and_can_be_copied(visit, expect, site):
    page = visit("", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy: Follow").click()
    expect(page.locator("#snippets")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == site + "changes.atom"
    expect(page.locator("#snippets code").first).to_contain_text(site + "prices.json")


def test_snippets_prefer_the_feeds_own_url(visit, tmp_path):
    url = "https://example.org/it's;here/prices.json"
    with served_site(site_feed.small(url=url), tmp_path) as at:
        fetch, atom, _, pin = visit("", at=at).locator("#snippets code").all_inner_texts()
    assert shlex.split(fetch)[-1] == shlex.split(pin)[-1] == url
    assert atom == url.replace("prices.json", "changes.atom")
    assert shlex.split(pin)[2] == "claude-opus-4-7"


def test_a_feed_on_github_pages_is_installed_from_its_repository(visit, expect, tmp_path):
    feed = site_feed.small(url="https://example.github.io/rates/prices.json")
    with served_site(feed, tmp_path) as at:
        snippets = visit("", at=at).locator("#snippets")
        expect(snippets).to_contain_text("pip install git+https://github.com/example/rates")


def test_a_file_that_fails_to_load_is_reported(visit, expect, faults):
    page = visit("")
    page.route("**/index.json", lambda route: route.fulfill(status=503))
    page.get_by_role("searchbox").fill("opus")
    expect(page.locator("#failure")).to_contain_text("site-data/index.json (HTTP 503)")
    expect(ids(page)).to_have_count(0)
    # `unroute` would end all interception, and strand the modules that are still loading.
    page.route("**/index.json", lambda route: route.continue_())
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
        "Claude Sonnet 4.5 API": "claude-sonnet-4-5",
        "aws sonnet 4.5": "bedrock/claude-sonnet-4-5",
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


def test_a_reload_stays_where_the_reader_is(visit, expect):
    page = visit("")
    page.get_by_role("button", name="Show more").click()
    expect(ids(page).nth(60)).to_be_visible()
    page.evaluate("scrollTo(0, 300)")
    page.wait_for_function("() => history.state.scroll === 300")
    page.reload()
    expect(ids(page).nth(60)).to_be_visible()
    assert page.evaluate("scrollY") == 300


def test_a_phone_shows_the_first_price_with_its_seller_and_cache_rate(visit, expect):
    first = visit("?q=opus", viewport={"width": 390, "height": 844}).locator("tbody tr").first
    expect(first).to_be_in_viewport()
    expect(first).to_contain_text(
        re.compile(r"anthropic.*\$1\.50 cached", re.S), use_inner_text=True
    )
