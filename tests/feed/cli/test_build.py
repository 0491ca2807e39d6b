"""The commands that write a store, against loopback sources and small captures."""

import gzip
import json
import socket
import subprocess
import sys

import pytest

from ratecard.model.times import today
from ratecard_sources import all_sources
from support.documents import litellm_row, litellm_table
from support.server import Reply

GOOD = litellm_table()


@pytest.fixture
def store(cli, tmp_path):
    """A store with twenty models, read on 2026-01-01."""
    (tmp_path / "old/litellm").mkdir(parents=True)
    (tmp_path / "old/litellm/2026-01-01.json").write_bytes(GOOD)
    assert cli("backfill", tmp_path / "old", "--store", tmp_path / "store").exit_code == 0
    return tmp_path / "store"


@pytest.fixture
def build(cli, store, server, tmp_path):
    def run(reply, *options):
        url = reply if isinstance(reply, str) else server.serve("/litellm.json", reply)
        source = ("--only", "litellm", "--source-url", f"litellm={url}")
        return cli("build", "--store", store, "--out", tmp_path / "out", *source, *options)

    return run


def feed_in(folder):
    return json.loads((folder / "prices.json").read_bytes())


def rates_in(folder):
    return {name: row["rates"] for name, row in feed_in(folder)["models"].items()}


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.name != ".lock"}


def test_a_quiet_day_moves_the_dates_and_no_row(build, store, cli, tmp_path):
    before = feed_in(store)
    assert build(GOOD).exit_code == 0
    after = feed_in(tmp_path / "out")
    assert after["models"] == before["models"]
    assert after["date"] == after["sources"]["litellm"]["checked"] > before["date"]
    assert (
        cli("validate", tmp_path / "out/prices.json", "--against", store / "prices.json").exit_code
        == 0
    )


def test_a_price_change_is_one_line(build, store):
    build(GOOD)
    before = (store / "prices.json").read_text().splitlines()
    build(litellm_table(**{"gpt-107": litellm_row(3e-06)}))
    changed = set((store / "prices.json").read_text().splitlines()) - set(before)
    assert sorted(line.partition(":")[0] for line in changed) == ['"gpt-107"', '"litellm"']


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (GOOD[:-40], "cut-off JSON"),
        (Reply(GOOD[:-40], headers={"Content-Length": len(GOOD)}), "cut short"),
        (b"<!doctype html><p>Sign in", "HTML"),
        (b"{}", "empty"),
        (b"[1]", "unexpected shape"),
        (Reply(status=429, headers={"Retry-After": 3600}), "HTTP 429"),
        (Reply(status=500, headers={"Retry-After": 0}), "HTTP 500"),
        (Reply(GOOD, drip=0.05), "deadline"),
        (b" " * 200_000, "size limit"),
        (Reply(gzip.compress(b" " * 200_000), headers={"Content-Encoding": "gzip"}), "size limit"),
        (json.dumps(dict(list(json.loads(GOOD).items())[:3])).encode(), "shrank from 20 to 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_source_leaves_its_prices_and_names_the_cause(build, store, reply, cause):
    before = feed_in(store)
    result = build(reply, "--deadline", 0.4, "--max-mb", 0.1)
    after = feed_in(store)
    assert result.exit_code == 0
    assert (after["models"], after["date"]) == (before["models"], "2026-01-01")
    assert after["sources"]["litellm"]["status"] == "failed"
    assert cause in result.output
    assert "Its prices of 2026-01-01 stand" in result.output


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (litellm_row(2e-03, 8e-03), "input rate above 160"),
        (litellm_row(-2e-06), "negative input"),
        (litellm_row(float("nan")), "finite number"),
        (litellm_row(output_rate=None), "no output rate"),
        (None, "malformed"),
    ],
)
def test_a_broken_row_costs_that_row_only(build, store, row, cause):
    expected = rates_in(store) | {"gpt-101": {"input": "3", "output": "8"}}
    result = build(litellm_table(**{"gpt-100": row, "gpt-101": litellm_row(3e-06)}))
    assert rates_in(store) == expected
    assert cause in feed_in(store)["models"]["gpt-100"]["held"]["reason"]
    assert cause in result.output


def test_an_unreachable_source_is_named_and_strict_writes_nothing(build, store):
    before = contents(store)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = build(
            f"http://127.0.0.1:{unheard.getsockname()[1]}/", "--strict", "--deadline", 0.4
        )
    assert (result.exit_code, contents(store)) == (1, before)
    assert "litellm: unreachable" in result.output


def test_accept_releases_a_held_row(build, cli, store):
    assert (
        "ratecard accept gpt-100" in build(litellm_table(**{"gpt-100": litellm_row(2e-05)})).output
    )
    assert cli("accept", "gpt-100", "--store", store).exit_code == 0
    assert rates_in(store)["gpt-100"]["input"] == "20"
    assert "neither held nor disputed" in cli("accept", "gpt-100", "--store", store).output


def test_what_is_recorded_builds_the_same_feed(build, cli, store, tmp_path):
    assert cli("backfill", tmp_path / "old", "--store", tmp_path / "twin").exit_code == 0
    build(litellm_table(**{"gpt-100": litellm_row(3e-06)}), "--record", tmp_path / "new")
    cli(
        "build",
        "--captures",
        tmp_path / "new",
        "--store",
        tmp_path / "twin",
        "--out",
        tmp_path / "twin-out",
    )
    assert rates_in(store)["gpt-100"]["input"] == "3"
    assert (tmp_path / "twin-out/prices.json").read_bytes() == (store / "prices.json").read_bytes()


def test_an_older_capture_takes_its_place_in_the_past(build, cli, store, tmp_path):
    build(litellm_table(**{"gpt-100": litellm_row(3e-06)}))
    lines = set((store / "log/litellm.jsonl").read_text().splitlines())
    between = litellm_table(**{"gpt-100": litellm_row(4e-06), "gpt-101": litellm_row(4e-06)})
    (tmp_path / "old/litellm/2026-06-01.json").write_bytes(between)
    assert (
        cli("build", "--no-publish", "--captures", tmp_path / "old", "--store", store).exit_code
        == 0
    )
    history = json.loads((store / "history.json").read_bytes())["models"]
    found = [
        [period["rates"]["input"] for period in history[row]] for row in ("gpt-100", "gpt-101")
    ]
    assert found == [["2", "4", "3"], ["2", "4", "2"]]
    assert lines < set((store / "log/litellm.jsonl").read_text().splitlines())


def test_the_last_feed_is_no_input(build, cli, store):
    build(litellm_table(**{"gpt-100": litellm_row(3e-06)}))
    before = contents(store)
    (store / "prices.json").write_text("<<<<<<< HEAD")
    (store / "history.json").unlink()
    assert cli("build", "--offline", "--no-publish", "--store", store).exit_code == 0
    assert contents(store) == before


@pytest.mark.parametrize(
    ("lost", "message"),
    [(["gpt-4o"], "canary: gpt-4o"), ([f"gpt-{n}" for n in range(200, 206)], "6 of 61 live rows")],
)
def test_a_build_that_loses_a_canary_or_many_rows_writes_nothing(build, store, lost, message):
    rows = {name: litellm_row() for name in ("gpt-4o", *(f"gpt-{n}" for n in range(200, 240)))}
    build(litellm_table(**rows))
    before, fewer = (
        contents(store),
        litellm_table(**{n: r for n, r in rows.items() if n not in lost}),
    )
    result = build(fewer)
    assert (result.exit_code, contents(store), message in result.output) == (1, before, True)
    assert build(fewer, "--allow-loss").exit_code == 0


def test_a_source_that_was_left_out_stays_out_until_it_is_read(build, cli, store, server, tmp_path):
    models = [{"id": "acme/one", "pricing": {"input": "0.000001", "output": "0.000002"}}]
    url = server.serve("/vercel", json.dumps({"data": models}).encode())
    read = ("--only", "vercel", "--source-url", f"vercel={url}")
    for options, is_listed in (
        (read, True),
        (("--offline", "--without", "vercel"), False),
        (("--offline",), False),
        (read, True),
    ):
        assert cli("build", "--no-publish", "--store", store, *options).exit_code == 0
        assert (b"vercel" in (store / "prices.json").read_bytes()) == is_listed


def test_an_output_that_cannot_be_replaced_changes_neither_folder(build, store, tmp_path):
    build(GOOD)
    (tmp_path / "out/prices.csv").unlink()
    (tmp_path / "out/prices.csv").mkdir()
    before = contents(tmp_path)
    result = build(litellm_table(**{"gpt-100": litellm_row(3e-06)}))
    assert (result.exit_code, contents(tmp_path)) == (1, before)


def test_review_lists_a_question_until_it_is_rejected(build, cli, store):
    typo = litellm_table(**{"gpt-100": litellm_row(4e-05)})
    build(typo)
    assert "published  2/8 (litellm, since 2026-01-01)" in cli("review", "--store", store).output
    assert cli("reject", "gpt-1*", "--reason", "A typo.", "--store", store).exit_code == 0
    decision = json.loads((store / "decisions.jsonl").read_bytes())
    assert (decision["reason"], decision["price"]["rates"]["input"], decision["day"]) == (
        "A typo.",
        "40",
        today(),
    )
    build(typo)
    assert json.loads(cli("review", "--json", "--store", store).output)["questions"] == []
    replay = cli("explain", "gpt-100", "--replay", "--store", store).output
    assert "litellm says 40/8" in replay
    assert "a person rejects 40/8" in replay


def test_a_failed_feed_gate_writes_nothing(cli, store, tmp_path):
    (tmp_path / "old/litellm/2999-01-01.json").write_bytes(GOOD)
    before = contents(store)
    result = cli(
        "build", "--captures", tmp_path / "old", "--store", store, "--out", tmp_path / "out"
    )
    assert (result.exit_code, contents(store), contents(tmp_path / "out")) == (1, before, {})
    assert "future date" in result.output


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("store.json", b'{"schema":"ratecard-store/3","sources":[]}'),
        ("log/litellm.jsonl", None),
        ("decisions.jsonl", b"<<<<<<< HEAD"),
        ("watch.toml", b"row = []"),
        ("corrections.toml", b"[[correction]"),
    ],
)
def test_a_damaged_store_is_named_and_left_alone(build, store, name, content):
    (store / name).write_bytes(content) if content else (store / name).unlink()
    before = contents(store)
    result = build(GOOD)
    assert (result.exit_code, contents(store)) == (1, before)
    assert name in result.output


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"2"', '"two"'),
        ('"2"', '"-2"'),
        ('"input"', '"inptu"'),
        ("2026-01-01", "2026-01-02"),
        ("}}}", "}}"),
        ('"claim"', '"claims"'),
    ],
)
def test_a_damaged_line_of_the_log_is_named(build, store, old, new):
    lines = (store / "log/litellm.jsonl").read_text().splitlines(keepends=True)
    lines[4] = lines[4].replace(old, new)
    (store / "log/litellm.jsonl").write_text("".join(lines))
    before, result = contents(store), build(GOOD)
    assert (result.exit_code, contents(store)) == (1, before)
    assert "litellm.jsonl, line 5" in result.output


def test_backfill_does_not_overwrite_a_store_unasked(cli, store, tmp_path):
    assert cli("backfill", tmp_path / "old", "--store", store).exit_code == 2
    assert cli("backfill", tmp_path / "old", "--store", store, "--replace").exit_code == 0


def test_a_backfill_from_fewer_captures_erases_no_history(build, cli, store, tmp_path):
    build(litellm_table(**{"gpt-100": litellm_row(3e-06)}), "--record", tmp_path / "new")
    before = contents(store)
    for folder in ("new", "old"):
        result = cli("backfill", tmp_path / folder, "--store", store, "--replace")
        assert "The history of 0 rows changed" in result.output
        assert contents(store) | {store / "log/litellm.jsonl": 0} == before | {
            store / "log/litellm.jsonl": 0
        }


def test_a_backfill_keeps_an_id_that_the_new_parse_does_not_give(cli, store, tmp_path):
    fewer = {name: row for name, row in json.loads(GOOD).items() if name != "gpt-100"}
    (tmp_path / "old/litellm/2026-01-01.json").write_text(json.dumps(fewer))
    assert cli("backfill", tmp_path / "old", "--store", store, "--replace").exit_code == 0
    assert feed_in(store)["models"]["gpt-100"]["status"] == "retired"


def test_two_builds_at_once_both_count(store, server, tmp_path):
    models = [{"id": "acme/one", "pricing": {"input": "0.000001", "output": "0.000002"}}]
    bodies = {
        "litellm": litellm_table(**{"gpt-new": litellm_row()}),
        "vercel": json.dumps({"data": models}).encode(),
    }
    command = [
        sys.executable,
        "-m",
        "ratecard",
        "build",
        "--store",
        store,
        "--out",
        tmp_path / "out",
    ]
    builds = [
        subprocess.Popen(
            [*command, "--only", name, "--source-url", f"{name}={server.serve(f'/{name}', body)}"]
        )
        for name, body in bodies.items()
    ]
    assert [process.wait() for process in builds] == [0, 0]
    assert {"gpt-new", "vercel/one"} <= rates_in(store).keys()
    assert rates_in(tmp_path / "out") == rates_in(store)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": 1}}', "not valid JSON"),
        (b'{"a": 1, "a": 2}', "'a' stands twice"),
        (b"[]", "not a feed"),
    ],
)
def test_validate_names_what_is_wrong(cli, tmp_path, content, message):
    (tmp_path / "prices.json").write_bytes(content)
    result = cli("validate", tmp_path / "prices.json")
    assert result.exit_code == 1
    assert message in result.output


def test_a_name_that_cannot_be_printed_is_reported_as_text(build, store):
    rows = {"gpt-\x1b[2J\ud800": litellm_row(), "gpt-é[b]": litellm_row()}
    result = build(litellm_table(**rows), "--verbose")
    assert r"gpt-\x1b[2J\ud800: a name with characters that cannot be printed" in result.output
    assert "gpt-é[b]" in rates_in(store)


def test_validate_refuses_an_edited_pin(cli, store, tmp_path):
    pin = tmp_path / "pin.json"
    cli("pin", "gpt-100", "--feed", store / "prices.json", "--to", pin)
    assert cli("validate", pin).exit_code == 0
    pin.write_text(pin.read_text().replace('"input":"2"', '"input":"3"'))
    result = cli("validate", pin)
    assert result.exit_code == 1
    assert "was edited" in result.output


def test_the_environment_names_the_default_feed(cli, store, monkeypatch):
    assert cli("explain", "gpt-100").exit_code == 1
    monkeypatch.setenv("RATECARD_FEED", str(store / "prices.json"))
    assert cli("explain", "gpt-100").exit_code == 0
    assert "absent.json" in cli("explain", "gpt-100", "--feed", "absent.json").output


def test_a_build_with_no_network_reports_on_one_screen(cli, store, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/"
        mirrors = [f"--source-url={name}={url}" for name in all_sources()]
        result = cli("build", "--store", store, "--out", tmp_path / "out", "--deadline=1", *mirrors)
    assert result.exit_code == 0
    assert sum(1 + len(line) // 80 for line in result.output.splitlines()) <= 24
    assert "unreachable" in result.output
    assert f"RATECARD_FEED={tmp_path / 'out/prices.json'}" in result.output
