import pytest

from ratecard.model.observation import Observation, Problem, SourceError
from ratecard.model.price import BASE, pair_text
from ratecard.model.times import today
from ratecard_sources import all_sources
from ratecard_sources.common import http
from ratecard_sources.common.fetching import fetch_all
from ratecard_sources.common.source import Capture, Request
from support.server import Reply

SOURCES = all_sources()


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


@pytest.mark.live
@pytest.mark.parametrize("name", SOURCES)
def test_the_live_source_still_has_the_shape_we_read(name):
    documents = fetch({name: SOURCES[name].info.url}, seconds=180)[name]
    assert not isinstance(documents, SourceError), documents
    findings = list(SOURCES[name].parse(Capture(today(), documents)))
    mapped = sum(found.rows for found in findings if isinstance(found, Observation))
    assert mapped > 5 * sum(isinstance(found, Problem) for found in findings)
