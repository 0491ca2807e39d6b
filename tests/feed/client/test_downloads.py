"""A download is checked against the published hashes, and its URL's secrets go nowhere."""

import threading
import traceback
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ratecard import FeedError, PriceTable
from ratecard.feedfile.layout import dump_lines
from support.server import Reply
from support.small_feeds import document, period, row


def files(pair="2/8", **header):
    history = {"schema": "ratecard-history/1", "models": {"a/b": [period(None, None, pair)]}}
    prices = dump_lines(document(row("a/b", pair), **header))
    return {"prices.json": prices, "sellers/a.json": prices, "history.json": dump_lines(history)}


def publish(server, published):
    sums = "".join(f"{sha256(body).hexdigest()}  {name}\n" for name, body in published.items())
    for name, body in {**published, "SHA256SUMS": sums.encode()}.items():
        server.serve(f"/feed/{name}", body)


@pytest.mark.parametrize(
    ("feed", "name", "reply", "says"),
    [
        ("prices.json", "prices.json", files("1/8")["prices.json"], "published hash"),
        ("sellers/a.json", "sellers/a.json", files("1/8")["prices.json"], "published hash"),
        ("prices.json", "history.json", files("1/8")["history.json"], "published hash"),
        ("sellers/a.json", "history.json", Reply(status=404), "is missing"),
    ],
)
def test_refresh_refuses_what_was_not_published(server, feed, name, reply, says):
    publish(server, files())
    table = PriceTable.load(url := f"{server.url}/feed/{feed}")
    server.serve(f"/feed/{name}", reply)
    with pytest.raises(FeedError, match=says):
        table.refresh(url)
    assert table.quote("a/b").rate("input") == 2


@pytest.mark.parametrize(
    "form",
    [
        "http://{}/missing.json?token=hush",
        "http://{}/broken.json?token=hush",
        "http://{}/missing.json?note=a b&token=hush",
        "http://me:hush@{}/missing.json",
        "http://me:é-hush@{}/é.json?token=hush",
        "ftp://me:hush@{}/prices.json",
    ],
)
def test_an_error_holds_no_secret(cli, server, tmp_path, form):
    server.serve("/broken.json", b"{")
    url = form.format(server.url.removeprefix("http://"))
    with pytest.raises(FeedError) as caught:
        PriceTable.load(url)
    assert "hush" not in "".join(traceback.format_exception(caught.value))
    result = cli("pin", "a/b", "--feed", url, "--to", tmp_path / "pin.json")
    assert (result.exit_code, "hush" in result.output) == (2, False)


def test_a_token_opens_the_whole_folder_and_is_not_saved(server, tmp_path):
    url = f"{server.url}/feed/prices.json"
    publish(server, files(url=f"{url}?token=hush"))
    PriceTable.load(f"{url}?token=hush").save(tmp_path / "saved.json")
    assert all(path.endswith("?token=hush") for path in server.requests)
    assert b"hush" not in (tmp_path / "saved.json").read_bytes()
    assert PriceTable.load(tmp_path / "saved.json").periods("a/b")


def test_a_login_is_sent_as_basic_authentication():
    class Guarded(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files().get(self.path[1:], b"")
            is_known = self.headers["Authorization"] == "Basic bWU6aEBzaA=="  # me:h@sh
            self.send_response_only(401 if not is_known else 200 if body else 404)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Guarded) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            table = PriceTable.load(f"http://me:h%40sh@127.0.0.1:{server.server_port}/prices.json")
        finally:
            server.shutdown()
    assert table.periods("a/b")
