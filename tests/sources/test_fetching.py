import json
import traceback

import pytest

from ratecard.model.observation import Observation, Problem, SourceError
from ratecard.model.price import BASE, pair_text
from ratecard.model.times import today
from ratecard_sources import all_sources
from ratecard_sources.azure.pages import items_of
from ratecard_sources.common import http
from ratecard_sources.common.fetching import fetch_all
from ratecard_sources.common.source import Capture, Request
from support.server import Reply

SOURCES = all_sources()
DAY = "2026-06-01"


def fetch(urls, seconds=5.0, **hooks):
    requests = {
        name: (SOURCES[name], Request(url, SOURCES[name].region)) for name, url in urls.items()
    }
    return fetch_all(requests, seconds=seconds, max_bytes=64_000_000, **hooks)


@pytest.mark.vcr
@pytest.mark.block_network
def test_each_list_is_fetched_and_read():
    """The cassette holds made-up rows in each source's shape, recorded from a loopback server."""
    for name in ("litellm", "modelsdev", "genai-prices", "openrouter", "vercel"):
        documents = fetch({name: f"http://127.0.0.1/{name}"})[name]
        (found,) = SOURCES[name].parse(Capture("2026-06-01", documents))
        assert pair_text(found.price[BASE]) == "3/15"


def test_the_wait_is_the_one_that_the_server_names(server, monkeypatch):
    waits, pause = [], http._pause
    monkeypatch.setattr(http, "_pause", lambda state: waits.append(pause(state)) or 0)
    past = "Wed, 21 Oct 2015 07:28:00 GMT"
    busy = [Reply(status=429, headers={"Retry-After": after}) for after in (2, past)]
    assert fetch({"litellm": server.serve("/", *busy, b"ok")}) == {"litellm": {"index.json": b"ok"}}
    assert waits == [2, 0]


def test_a_refusal_is_not_retried(server):
    assert (
        str(fetch({"litellm": server.serve("/", Reply(status=403))})["litellm"])
        == "HTTP 403 Forbidden"
    )
    assert len(server.requests) == 1


def test_a_slow_source_does_not_hold_up_another(server):
    urls = {
        "litellm": server.serve("/slow", Reply(b"x" * 99, drip=1)),
        "vercel": server.serve("/quick", b"ok"),
    }
    done = []
    answers = fetch(urls, seconds=0.5, on_done=done.append)
    assert done == ["vercel", "litellm"]
    assert (type(answers["litellm"]), answers["vercel"]) == (SourceError, {"index.json": b"ok"})


def test_redirects_are_followed_on_the_same_host_only(server):
    server.serve("/new", b"ok")
    elsewhere = server.url.replace("127.0.0.1", "localhost")
    urls = {
        "litellm": server.serve("/a", Reply(status=302, headers={"Location": "/new"})),
        "vercel": server.serve("/b", Reply(status=302, headers={"Location": f"{elsewhere}/new"})),
    }
    answers = fetch(urls)
    assert answers["litellm"] == {"index.json": b"ok"}
    assert "another host" in str(answers["vercel"])


SECRETS = ("someone", "hunter", "open-sesame")
ANSWERS = ("refusal", "redirect", "bad redirect", "next page", "bad next page", "echo", "junk")


@pytest.mark.parametrize("name", ["litellm", "azure", "aws", "openai-docs"])
@pytest.mark.parametrize(
    ("password", "answer"),
    [("hunter/2", "refusal"), ("hunter#2", "refusal"), *(("hunter2", one) for one in ANSWERS)],
)
def test_no_failure_or_log_holds_a_urls_secrets(
    server, caplog, monkeypatch, name, password, answer
):
    monkeypatch.setattr(http, "_pause", lambda state: 0)
    caplog.set_level("DEBUG")
    url = server.url.replace("//", f"//someone:{password}@") + "/list?sig=open-sesame"
    elsewhere = url.replace("127.0.0.1", "localhost")
    reply = {
        "refusal": Reply(status=403),
        "redirect": Reply(status=302, headers={"Location": elsewhere}),
        "bad redirect": Reply(status=302, headers={"Location": url.replace("2@", "/2@")}),
        "next page": json.dumps({"Items": [1], "NextPageLink": elsewhere}).encode(),
        "bad next page": json.dumps(
            {"Items": [1], "NextPageLink": url.replace("2@", "/2@")}
        ).encode(),
        "echo": b'{"error": "/list?sig=open-sesame"}',
        "junk": Reply(b"x", headers={"Content-Length": "?sig=open-sesame"}),
    }[answer]
    for path in ("/list", "/list/offers/v1.0/aws/AmazonBedrock/current/region_index.json"):
        server.serve(path, reply)
    told = fetch({name: url})[name]
    try:
        told = (
            told if isinstance(told, SourceError) else list(SOURCES[name].parse(Capture(DAY, told)))
        )
    except SourceError as error:
        told = error
    text = "".join(traceback.format_exception(told)) if isinstance(told, SourceError) else str(told)
    assert [secret for secret in SECRETS if secret in text + caplog.text] == []


def test_a_capture_does_not_keep_the_token_in_a_mirrors_link(server):
    last = server.serve("/two", b'{"Items": [2]}')
    page = json.dumps({"Items": [1], "NextPageLink": f"{last}?sig=open-sesame"}).encode()
    documents = fetch({"azure": server.serve("/one", page) + "?sig=open-sesame"})["azure"]
    assert (items_of(documents), b"sesame" in b"".join(documents.values())) == ([1, 2], False)
    assert server.requests[-1] == "/two?sig=open-sesame"


def test_a_malformed_rows_value_is_quoted_without_its_secrets():
    row = {"litellm_provider": "openai", "input_cost_per_token": f"http://someone:{'hunter' * 9}@a"}
    (found,) = SOURCES["litellm"].parse(Capture(DAY, {"a": json.dumps({"gpt-9": row}).encode()}))
    assert found.reason.endswith("(got http://a)")


@pytest.mark.live
@pytest.mark.parametrize("name", SOURCES)
def test_the_live_source_still_has_the_shape_we_read(name):
    documents = fetch({name: SOURCES[name].info.url}, seconds=180)[name]
    assert not isinstance(documents, SourceError), documents
    findings = list(SOURCES[name].parse(Capture(today(), documents)))
    mapped = sum(found.rows for found in findings if isinstance(found, Observation))
    assert mapped > 5 * sum(isinstance(found, Problem) for found in findings)
