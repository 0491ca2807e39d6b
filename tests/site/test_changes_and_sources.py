from support.site_feed import HOSTILE_ID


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


def test_retirements_can_be_linked_to(visit, expect):
    expect(visit("changes.html?type=retired&q=GPT").locator("tbody th > a")).to_have_text(["gpt-3"])


def test_sources_show_their_state_and_age(visit):
    found = visit("sources.html").locator("#sources tbody tr").all_inner_texts()
    lister, _, other, broken = (" ".join(text.split()) for text in found)
    assert lister == "lister prices.example current 2026-03-10 today aggregator 1,234 MIT"
    assert other == "other prices.example stale 2025-11-01 129 days ago aggregator 7 MIT"
    assert broken.startswith("broken unread The latest build could not reach it. The error")


def test_a_seller_is_found_in_any_case(visit, expect):
    for query in ("q=Anthropic", "seller=Anthropic"):
        page = visit(f"changes.html?{query}")
        expect(page.locator("tbody th > a")).to_have_text(["claude-opus-4-7"])
    expect(page.locator("#snippets")).to_contain_text("changes/anthropic.atom")


def test_what_ends_soon_is_listed_with_its_successor_and_an_atom_feed(visit, expect, site):
    page = visit("shutdowns.html")
    expect(page.locator("tbody a:visible")).to_have_text(["gpt-4o", "gpt-4o-mini"])
    atom = page.locator("#snippets a").get_attribute("href")
    assert "<feed" in page.request.get(site + atom).text()
