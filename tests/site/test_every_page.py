import shlex
from urllib.parse import quote

import pytest

from ratecard import PriceTable
from support.site_feed import HOSTILE_ID, HTML, SCRIPT

PAGES = [
    "",
    "model.html?id=gpt-4o",
    "changes.html",
    "shutdowns.html",
    "sources.html",
    "calculator.html",
]
LAST_FRESH_DAY, FIRST_STALE_DAY = "2026-04-24", "2026-04-25"
DESKTOP_LIGHT = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"}
PHONE_DARK = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}


@pytest.mark.parametrize("screen", [DESKTOP_LIGHT, PHONE_DARK], ids=["desktop", "phone"])
@pytest.mark.parametrize("path", [*PAGES, "?q=image&sort=output", "changes.html?cause=seller"])
def test_real_pages_pass_axe_and_fit_the_screen(visit, real_site, path, screen):
    from axe_playwright_python.sync_playwright import Axe

    # Long after the feed's date, so that the banner is checked too.
    page = visit(path, at=real_site, today="2099-01-01", **screen)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]
    findings = Axe().run(page)
    assert findings.violations_count == 0, findings.generate_report()


@pytest.mark.parametrize("path", [*PAGES, f"model.html?id={quote(HOSTILE_ID)}"])
def test_a_small_phone_with_large_text_shows_every_link_of_the_navigation(visit, expect, path):
    page = visit(path, viewport={"width": 320, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for link in page.locator("nav a").all():
        expect(link).to_be_in_viewport(ratio=0.99)


def test_the_real_rows_with_the_longest_words_fit_a_small_phone(visit, real_site):
    rows = PriceTable().rows
    for field in ("model", "aliases", "keys", "cites", "held", "correction", "changed"):
        longest = max(rows, key=lambda name: max(map(len, str(rows[name].get(field)).split())))
        screen = {"width": 320, "height": 740}
        page = visit(f"model.html?id={quote(longest)}", at=real_site, viewport=screen)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, longest


@pytest.mark.parametrize("path", ["", "changes.html", "shutdowns.html"])
def test_a_phone_has_the_atom_link_on_its_first_screen(visit, expect, path):
    expect(visit(path, **PHONE_DARK).locator("main [href$='.atom']").first).to_be_in_viewport()


@pytest.mark.parametrize("path", PAGES)
def test_a_stale_feed_says_so_at_the_top(visit, expect, path):
    banner = visit(path, today=FIRST_STALE_DAY).locator("#stale")
    expect(banner).to_contain_text("no source has been read since 2026-03-10, 46 days ago")
    assert banner.bounding_box()["y"] == 0


def test_a_fresh_feed_has_no_banner(visit, expect):
    expect(visit("", today=LAST_FRESH_DAY).locator("#stale")).to_be_hidden()


@pytest.mark.parametrize(
    ("path", "texts"),
    [
        (f"?q={quote(HTML)}", [HTML]),
        (f"?seller={quote(HTML)}", [HTML]),
        (f"model.html?id={quote(HOSTILE_ID)}", [f"from lister: {HTML}", f"Corrected. {HTML}"]),
        (f"model.html?id={quote(SCRIPT)}", [f"No price for {SCRIPT}"]),
        ("changes.html", [HOSTILE_ID]),
        ("sources.html", [SCRIPT, HTML]),
        (f"calculator.html?model={quote(HOSTILE_ID)}&model={quote(SCRIPT)}", [HOSTILE_ID, SCRIPT]),
    ],
    ids=["search", "filter", "model", "unknown", "changes", "sources", "calculator"],
)
def test_html_in_an_id_or_a_note_stays_text(visit, expect, path, texts):
    main = visit(path).locator("main")
    for text in texts:
        expect(main).to_contain_text(text)
    expect(main.locator("img, b, script, [href^=javascript]")).to_have_count(0)


def test_an_odd_id_is_one_word_of_a_command(visit):
    page = visit(f"model.html?id={quote(HOSTILE_ID)}")
    commands = page.locator(".snippets code").all_inner_texts()
    assert [shlex.split(command)[2] for command in commands[1:]] == [HOSTILE_ID] * 3
