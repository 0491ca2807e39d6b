"""Headless Chromium and a served site, for the site's tests and its benchmark."""

import json
import os
import shutil
import threading
from contextlib import contextmanager

from ratecard_pipeline.publish.changes import change_files
from ratecard_site import render_site
from ratecard_site.preview import Preview
from support.site_feed import EARLIER_CAPTURE

QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    # Each new window would otherwise draw its address bar's pop-ups, in processes of their own.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]


def find_chromium():
    setting = os.environ.get("RATECARD_CHROMIUM")
    names = [setting] if setting else ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def previewing(folder, base_path):
    with Preview(folder, "127.0.0.1", 0, base_path) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def rows_of(page, table):
    found = page.get_by_role("region", name=table).locator("tbody tr")
    return [" ".join(text.split()) for text in found.all_inner_texts()]


def write_site(feed, folder):
    captures = {"captures.json": json.dumps({"sources": {"lister": [EARLIER_CAPTURE]}}).encode()}
    for path, body in (render_site(feed) | change_files(feed) | captures).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(body)


@contextmanager
def served_site(feed, folder):
    """Write what the pages read into `folder`, and give its URL under a sub-path."""
    write_site(feed, folder)
    with previewing(folder, "/ratecard/") as url:
        yield url
