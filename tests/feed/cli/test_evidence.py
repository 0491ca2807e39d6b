"""From a published price back to the source's own entry."""

import hashlib
import json

import pytest

from support.documents import litellm_row, litellm_table
from support.server import Reply

OLD, NEW = litellm_table(), litellm_table(**{"gpt-100": litellm_row(3e-06)})


@pytest.fixture
def built(cli, server, tmp_path):
    """A feed whose gpt-100 went from 2 to 3, with its kept captures served beside it."""
    (tmp_path / "old/litellm").mkdir(parents=True)
    (tmp_path / "old/litellm/2026-01-01.json").write_bytes(OLD)
    cli("backfill", tmp_path / "old", "--store", tmp_path / "store")
    base = server.serve("/kept/", b"").rstrip("/")

    def build(body, mirror="/litellm.json", *options):
        url = server.serve(mirror.partition("?")[0], body) + "".join(mirror.partition("?")[1:])
        return cli(
            *("build", "--store", tmp_path / "store", "--out", tmp_path / "out"),
            *("--only", "litellm", "--source-url", f"litellm={url}"),
            *("--keep-captures", tmp_path / "kept", "--captures-url", base, *options),
        )

    assert build(NEW).exit_code == 0
    (kept,) = (tmp_path / "kept").rglob("*.json")
    build.path = f"/kept/{kept.relative_to(tmp_path / 'kept').as_posix()}"
    build.kept, build.base = kept, base
    server.serve(build.path, kept.read_bytes())
    return build


@pytest.fixture
def evidence(cli, built, tmp_path):
    return lambda *options: cli(
        "evidence", "gpt-100", "--feed", tmp_path / "out/prices.json", *options
    )


def test_the_feed_names_the_capture_and_the_command_shows_its_entry(built, evidence, tmp_path):
    source = json.loads((tmp_path / "out/prices.json").read_bytes())["sources"]["litellm"]
    assert source["sha256"] == source["capture"]["sha256"] == hashlib.sha256(NEW).hexdigest()
    for where in ((), ("--captures", tmp_path / "kept"), ("--captures", built.base)):
        result = evidence(*where)
        assert (result.exit_code, '"input_cost_per_token": 3e-06' in result.output) == (0, True)


def test_a_past_day_is_checked_against_that_days_capture(evidence, cli, tmp_path):
    assert "was not kept" in evidence("--at", "2026-03-01").output
    past = ("--at", "2026-03-01", "--captures", tmp_path / "old", "--json")
    for result in (
        evidence(*past),
        cli("evidence", "gpt-100", "--store", tmp_path / "store", *past),
    ):
        found = json.loads(result.stdout)
        assert (found["price"], found["day"]) == ("2/8", "2026-01-01")


def test_an_altered_or_missing_capture_fails(built, evidence, server, tmp_path):
    built.kept.write_bytes(OLD)
    failures = [evidence("--captures", tmp_path / "kept"), evidence("--captures", tmp_path / "out")]
    for reply in (OLD, Reply(status=404)):
        server.serve(built.path, reply)
        failures.append(evidence())
    assert [result.exit_code for result in failures] == [1] * 4
    assert ["was altered" in result.output for result in failures] == [True, False] * 2
    assert ["is missing" in result.output for result in failures] == [False, True] * 2


@pytest.mark.parametrize(
    "forged", ['"input":"4","output":"8"', '"input":"3","output":"8","cache_read":"1"']
)
def test_a_price_that_the_capture_does_not_give_fails(evidence, tmp_path, forged):
    feed = tmp_path / "out/prices.json"
    feed.write_text(feed.read_text().replace('"input":"3","output":"8"', forged))
    result = evidence()
    assert (result.exit_code, "the capture" in result.output) == (1, True)


def test_a_capture_that_adds_nothing_is_not_kept_and_the_earlier_one_serves(
    built, evidence, tmp_path
):
    assert built(NEW + b"\n").exit_code == 0
    assert (len(list((tmp_path / "kept").rglob("*.json"))), evidence().exit_code) == (1, 0)


def test_an_unlicensed_capture_is_kept_only_on_request(cli, built, server, tmp_path):
    for rate, option, count in (("0.000001", (), 0), ("0.000002", ("--keep-unlicensed",), 1)):
        models = [{"id": "acme/one", "pricing": {"input": rate, "output": "0.000002"}}]
        url = server.serve("/vercel", json.dumps({"data": models}).encode())
        read = (
            "--only",
            "vercel",
            "--source-url",
            f"vercel={url}",
            "--keep-captures",
            tmp_path / "kept",
        )
        assert (
            cli("build", "--no-publish", "--store", tmp_path / "store", *read, *option).exit_code
            == 0
        )
        assert len(list((tmp_path / "kept").glob("vercel/*"))) == count


@pytest.mark.parametrize(
    "reply", [Reply(status=403), b"<p>No: ?sig=SECRET-1", b'{"gpt-1": "?sig=SECRET-1"']
)
def test_a_mirrors_secret_is_never_published_stored_or_printed(built, tmp_path, reply):
    result = built(reply, "/mirror?sig=SECRET-1", "--verbose")
    written = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(b"SECRET-1" in content for content in (*written, result.output.encode()))


def test_a_capture_that_repeats_its_mirrors_secret_is_not_kept(built, tmp_path):
    body = litellm_table(**{"gpt-101": litellm_row(3e-06) | {"next": "/mirror?sig=SECRET-1"}})
    assert built(body, "/mirror?sig=SECRET-1").exit_code == 0
    assert not any(
        b"SECRET-1" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
    )
