"""Measure the site on the bundled feed: its build, each first screen, and searching.

    python benchmarks/site_speed.py

Needs the `browser` extra and Chromium. Exits 1 if a target is missed.
"""

import gc
import gzip
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from ratecard_site import render_site

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import site_feed
from support.browser import chromium, served_site

EVERY_ROW = "seller=&life=&free=1&retired=1"
FIRST_SCREEN_KB, SEARCH_MS = 100, 100
OTHER_PAGES = [
    "?q=claude",
    "model.html?id=gpt-4o",
    "changes.html",
    "shutdowns.html",
    "sources.html",
    "calculator.html",
]
QUERIES = [
    "a",
    "e",
    "gpt",
    "o3",
    "openrouter",
    "claude sonnet 4.5",
    "llama 70b",
    "openrouter/",
    "sonet",
    "no such model",
]
# From the keystroke's event until the frame with the new table has been painted.
TIME_A_SEARCH = """(text) => new Promise((done) => {
  const field = document.querySelector("[name=q]");
  const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - t0)));
  new MutationObserver((_, watcher) => (watcher.disconnect(), painted()))
    .observe(document.getElementById("results"), { childList: true });
  const t0 = performance.now();
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def render_seconds(feed):
    gc.disable()  # as in `ratecard build`
    start = time.process_time()
    render_site(feed)
    seconds = time.process_time() - start
    gc.enable()
    return seconds


def kilobytes(browser, url):
    """Everything that an untouched page fetches into an empty cache, each file gzipped."""
    with browser.new_page() as page:
        responses = {}
        page.on("response", lambda response: responses.setdefault(response.url, response))
        page.goto(url, wait_until="networkidle")
        return sum(len(gzip.compress(one.body(), 6)) for one in responses.values()) / 1000


def search_milliseconds(browser, url):
    """Give the first search, which also loads the index, and then each query's median."""
    with browser.new_page() as page:
        page.goto(url, wait_until="networkidle")
        first = page.evaluate(TIME_A_SEARCH, "first")
        times = []
        for view in ("?retired=1", f"?{EVERY_ROW}", f"?{EVERY_ROW}&sort=-output"):
            page.goto(url + view, wait_until="networkidle")
            times += [median(page.evaluate(TIME_A_SEARCH, q) for _ in range(5)) for q in QUERIES]
        return first, times


def report(what, value, unit, target=None):
    verdict = "" if target is None else f"{'ok' if value < target else 'MISSED'}, under {target}"
    print(f"{what:<44}{value:>8.{2 if unit == 's' else 0}f} {unit:<3} {verdict}")
    return target is None or value < target


def main():
    feed = site_feed.bundled()
    print(f"{len(feed.rows):,} rows")
    seconds = median(render_seconds(feed) for _ in range(5))
    met = [report("render_site, CPU, median of 5", seconds, "s")]
    with (
        tempfile.TemporaryDirectory() as folder,
        served_site(feed, Path(folder)) as url,
        chromium() as browser,
    ):
        met.append(report("first screen, gzipped", kilobytes(browser, url), "kB", FIRST_SCREEN_KB))
        for path in OTHER_PAGES:
            report(f"  {path}", kilobytes(browser, url + path), "kB")
        first, times = search_milliseconds(browser, url)
    met.append(report("search over all rows, slowest query", max(times), "ms", SEARCH_MS))
    report("  median query", median(times), "ms")
    report("  first, with the index loaded over loopback", first, "ms")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
