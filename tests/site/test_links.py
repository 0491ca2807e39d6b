"""Every link of every page and Atom feed answers, whether or not the build knew its address."""

from urllib.error import HTTPError
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import pytest

from support import site_feed
from support.browser import previewing, write_site
from support.tiny_source import backfilled

PAGES = ("", "changes.html?type=&cause=&seller=openai", "shutdowns.html?when=ahead", "sources.html")
LINKS = "(all) => all.map((one) => one.href || one.src)"


def answers(url):
    try:
        with build_opener(ProxyHandler({})).open(url):
            return True
    except HTTPError:
        return False


@pytest.mark.parametrize("has_url", [False, True], ids=["relative", "with --url"])
def test_every_link_answers(visit, cli, tmp_path, has_url):
    store, public = backfilled(cli, tmp_path / "store", {"2026-03-01": {}}), tmp_path / "public"
    with previewing(public, "/ratecard/") as at:
        address = ("--url", at) if has_url else ()
        assert not cli("build", "--offline", "--store", store, "--out", public, *address).exit_code
        # The made-up feed has every sort of row. The build gave the files in the footer.
        write_site(site_feed.small(**{"url": f"{at}prices.json"} if has_url else {}), public)
        links = {
            urljoin(at + path.relative_to(public).as_posix(), link.get("href"))
            for path in public.rglob("*.atom")
            for link in ElementTree.parse(path).iterfind(".//{*}link")
        }
        assert f"{at}changes.html?seller=anthropic" in links
        models = [f"model.html?id={name}" for name in ("o1", "claude-opus-4-7")]
        for path in (*PAGES, *models, "calculator.html"):
            page = visit(path, at=at)
            links |= set(page.locator("[href], [src]").evaluate_all(LINKS))
        own = {link for link in links if urlsplit(link).hostname == "127.0.0.1"}
        assert all(urlsplit(link).hostname.endswith(".example") for link in links - own)
        files = {urldefrag(link).url.partition("?")[0] for link in own}
        assert [url for url in files if not answers(url)] == []
        # A model's page answers to any id, so ask whether it would find the model.
        ids = [name for link in own for name in parse_qs(urlsplit(link).query).get("id", ())]
        unknown = """async (ids) => {
          const { findOffer } = await import("./assets/js/shared/offers.js");
          const offers = await Promise.all(ids.map(findOffer));
          return ids.filter((_, at) => !offers[at]);
        }"""
        assert len(ids) > 30
        assert page.evaluate(unknown, ids) == []
