from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from support import site_feed
from support.browser import chromium, find_chromium, previewing, served_site
from support.optional import skip_unless_required


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in (item for item in items if "browser" in item.fixturenames):
        item.add_marker("browser")


def _lacking():
    if not (find_spec("playwright") and find_spec("axe_playwright_python")):
        return "browser tests need Playwright and axe-core: pip install '.[browser]'"
    if not find_chromium():
        return "browser tests need Chromium on PATH, or its path in RATECARD_CHROMIUM"
    return None


# Per module, since Playwright keeps an event loop running that would break others' asyncio.run.
@pytest.fixture(scope="module")
def browser():
    if reason := _lacking():
        skip_unless_required("BROWSER", reason)
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=10_000)
    return expect


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with served_site(site_feed.small(), tmp_path_factory.mktemp("site")) as url:
        yield url


@pytest.fixture(scope="session")
def real_site(public):
    with previewing(public, "/ratecard/") as url:
        yield url


@pytest.fixture
def faults():
    """Console errors, dialogs and requests that left the site. Any left here fail the test."""
    seen = []
    yield seen
    assert seen == []


@pytest.fixture
def visit(browser, site, faults):
    """Open a page of the site on a given day, and wait until its script has drawn it."""
    with ExitStack() as contexts:

        def open_page(path, *, at=site, today=site_feed.DATE, **options):
            page = contexts.enter_context(browser.new_context(**options)).new_page()
            page.clock.set_fixed_time(f"{today}T12:00:00Z")
            page.on("request", lambda one: one.url.startswith(at) or faults.append(one.url))
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.goto(at + path)
            drawn = ":is(#results, #model, #sources) > :not(.loading), #problem:not([hidden])"
            page.locator(drawn).first.wait_for()
            return page

        yield open_page
