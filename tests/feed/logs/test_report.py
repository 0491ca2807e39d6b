import csv
import gzip
import io
import json
from pathlib import Path

import pytest

import ratecard
from ratecard.logs.files import opening
from support.logs import jsonl
from support.small_feeds import ROWS, document, write

CHAT = {"prompt_tokens": 1_000_000, "completion_tokens": 0}
MESSAGE = {"model": "claude-sonnet-4-5", "usage": {"input_tokens": 100_000, "output_tokens": 0}}
GEMINI = {"modelVersion": "gemini-2.5-flash", "usageMetadata": {"promptTokenCount": 1_000_000}}
COMPLETION = {"model": "gpt-4o-2024-08-06", "usage": CHAT, "service_tier": "default"}
SHEET = "timestamp,model,input_tokens,output_tokens,team\n2025-06-01,o3,100000,0,=café\n"


@pytest.mark.parametrize(
    ("record", "total"),
    [
        (MESSAGE, "0.3"),
        (GEMINI, "0.3"),
        ({**COMPLETION, "model": "gpt-5", "service_tier": "flex"}, "0.625"),
        ({"model": "o3", "usage": CHAT, "created": 1748736000}, "10"),
        ({"model": "o3", "usage": CHAT, "timestamp": "2025-06-09T23:00:00-02:00"}, "2"),
        ({"model": "o3", "max_tokens": 5, **CHAT}, "2"),
        ({**MESSAGE, "seller": "openrouter", "tier": "batch"}, "0.18"),
        ({"timestamp": "2025-06-01", "response": {"model": "o3", "usage": CHAT}}, "10"),
        ({"custom_id": "a", "response": {"status_code": 200, "body": COMPLETION}}, "1.25"),
        ({"custom_id": "a", "result": {"type": "succeeded", "message": MESSAGE}}, "0.15"),
        ({"key": "a", "response": GEMINI}, "0.15"),
        ({"key": "team-a", "model": "gpt-4o", "response": "Hello", "usage": CHAT}, "2.5"),
        ({"model": "o3", "usage": CHAT, "createdAt": "2025-06-01"}, "10"),
        ({"model": "o3", "usage": CHAT, "@timestamp": "2025-06-01"}, "10"),
        ({"custom_id": "a", "result": {"type": "expired"}}, "0"),
        ({"recordId": "a", "modelOutput": MESSAGE}, "0.15"),
    ],
)
def test_each_kind_of_record(run, record, total):
    result = run(jsonl(record), "--json")
    assert (result.exit_code, json.loads(result.stdout)["total"]) == (0, total)


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET.encode("utf-16"),
        SHEET.encode("cp1252"),
        gzip.compress(SHEET.replace("\n", "\r\n").encode("utf-8-sig")),
        "Usage in June\n\n" + SHEET.replace(",", ";").replace("input_tokens", "Input Tokens"),
        'date,model,usage\n2025-06-01,o3,"{""input_tokens"": 100000}"\n',
        "date,model,usage.prompt_tokens\n2025-06-01,o3,100000.0\n,,\n",
        '\n  {"model": "o3", "input_tokens": 100000, "out": 0, "date": "2025-06-01"} ',
        json.dumps([{"model": "o3", "in": 100_000, "out": 0, "date": "2025-06-01"}], indent=1),
        'Date (UTC),Model,tokens_in,tokens_out\n2025-06-01,o3,"100,000",0\n',
        SHEET.replace("100000", "1.00E+05"),
        SHEET.replace(",", ";").replace("100000", "100.000,00"),
        *(
            SHEET.replace("2025-06-01", f'"{day}"')
            for day in ("13.05.2025", "13/05/2025 9:30 PM", "May 13, 2025", "2025-05")
        ),
        *(SHEET.replace("timestamp", name) for name in ("month", "Period", "Datum", "logged_at")),
        SHEET.replace("2025-06-01", "01/07/2025").replace("100000", "450000")
        + "13/05/2025,o3,10000,0,\n",
        SHEET + "Total,,100000,0,\n",
        SHEET + SHEET.replace("100000", "0"),
    ],
    ids=range(23),
)
def test_a_log_as_people_save_it(run, content):
    result = run(content, "--json")
    assert (result.exit_code, json.loads(result.stdout)["total"]) == (0, "1")


def test_standard_input(cli, feed):
    result = cli("report", "--feed", feed, "--json", stdin=gzip.compress(SHEET.encode()))
    assert json.loads(result.stdout)["total"] == "1"


def test_unpriced_rows_are_counted_by_cause_with_their_lines(run):
    unknown = {**MESSAGE, "model": "claude-nine"}
    failed = {"model": "o3", "usage": None}
    late = {**MESSAGE, "timestamp": "1/2/2026"}
    odd = [{**MESSAGE, "model": ["x"]}, {**MESSAGE, "tier": "flex"}, {"usage": CHAT}]
    content = jsonl(MESSAGE, unknown, unknown, failed, late, *odd) + jsonl(MESSAGE)[:-1] + "}"
    result = run(content, "--json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["total"], printed["unpriced_rows"]) == (1, "0.3", 8)
    assert [(entry["cause"], *entry["lines"].values()) for entry in printed["unpriced"]] == [
        ("unknown model", [2, 3]),
        ("no usage", [4]),
        ("invalid time", [5]),
        ("unknown model", [6]),
        ("unknown tier", [7]),
        ("unknown model", [8]),
        ("unreadable line", [9]),
    ]
    assert "lines 2, 3" in result.stderr


@pytest.mark.parametrize("count", ["1.000", "1,000", "-1", ""])
def test_an_ambiguous_count_is_not_guessed(run, count):
    result = run(SHEET.replace("100000", count))
    assert (result.exit_code, "line 2" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "neither JSON Lines nor CSV"),
        ("model,input_tokens,input_tokens\n", "two columns"),
        (gzip.compress(jsonl(MESSAGE).encode())[:-9], "cannot read"),
        ("{" * 400_000, "a line of over"),
    ],
    ids=range(4),
)
def test_a_log_that_cannot_be_read(run, content, cause, monkeypatch):
    monkeypatch.setattr(opening, "MAX_LINE", 1000)
    result = run(content)
    assert (result.exit_code, cause in result.stderr, result.stdout) == (2, True, "")


def test_a_missing_rate_leaves_only_its_own_row_unpriced(run):
    spoken = {**COMPLETION, "usage": {**CHAT, "prompt_tokens_details": {"audio_tokens": 5}}}
    printed = json.loads(run(jsonl(COMPLETION, spoken, spoken), "--json").stdout)
    assert (printed["total"], printed["unpriced"][0]["cause"]) == ("2.5", "unknown rate")
    assert printed["unpriced_rows"] == 2


def test_savings_and_groups(run):
    cached = {"input_tokens": 0, "cache_read_input_tokens": 100_000, "output_tokens": 0}
    content = jsonl(
        {**MESSAGE, "usage": cached, "meta": {"team": "a"}, "timestamp": "2026-01-02"},
        {**MESSAGE, "tier": "batch", "meta": {"team": "b"}, "timestamp": "2026-01-01"},
    )
    rows = csv.DictReader(
        io.StringIO(run(content, "--by", "day,meta.team", "--format", "csv").stdout)
    )
    columns = ("day", "meta.team", "total", "saved_by_caching", "saved_by_batch")
    assert [[row[name] for name in columns] for row in rows] == [
        ["2026-01-01", "b", "0.15", "0", "0.15"],
        ["2026-01-02", "a", "0.03", "0.27", "0"],
    ]
    assert "Caching saved $0.27\nBatch saved $0.15" in run(content).stdout


def test_a_group_name_is_never_a_formula(run):
    assert "\n'=café,1," in run(SHEET, "--by", "Team", "--format", "csv").stdout


def test_aliases_defaults_and_strict(run):
    content = jsonl({"usage": {"input_tokens": 1_000_000, "cache_read_tokens": 1_000_000}})
    options = ("--model", "prod", "--alias", "prod=gpt-4o", "--tier", "batch", "--json")
    assert json.loads(run(content, *options).stdout)["total"] == "1.25"
    assert run(content, *options, "--strict").exit_code == 1


@pytest.mark.parametrize(
    "damage",
    [{"tier": []}, {"tier": 0}, {"usage": {"prompt_tokens": 1, "completion_tokens": {}}}],
)
def test_a_field_of_the_wrong_type_costs_only_its_line(run, damage):
    result = run(jsonl(MESSAGE, MESSAGE | damage), "--json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["total"], printed["unpriced_rows"]) == (1, "0.3", 1)


def test_a_label_in_windows_1252_keeps_its_letters(report, saved):
    assert list(report(saved(SHEET.encode("cp1252")), by="team").groups) == [("=café",)]


@pytest.mark.parametrize("limit", ["MAX_LINE", "MAX_VALUES"])
def test_an_array_is_limited_by_its_items_and_not_as_a_whole(run, monkeypatch, limit):
    monkeypatch.setattr(opening, "_BLOCK", 256)
    monkeypatch.setattr(opening, limit, 1000)
    calls = [MESSAGE] * 300
    assert json.loads(run(json.dumps(calls, indent=1), "--json").stdout)["total"] == "90"
    result = run(json.dumps({"data": calls}, indent=1))
    assert (result.exit_code, "a JSON value of over" in result.stderr) == (2, True)


def test_a_report_names_the_snapshot_that_priced_it(cli, saved, tmp_path):
    feed = write(tmp_path, {**document(*ROWS), "snapshot": "2026-08-01-0a1b2c3d"}, "named.json")
    log = saved(jsonl(MESSAGE))
    assert "snapshot 2026-08-01-0a1b2c3d" in cli("report", log, "--feed", feed).stdout
    printed = json.loads(cli("report", log, "--feed", feed, "--json").stdout)
    assert printed["snapshot"] == "2026-08-01-0a1b2c3d"


def test_a_report_on_the_bundled_feed_names_the_snapshot_that_a_build_gives_it(public):
    (newest,) = json.loads((public / "snapshots/index.json").read_bytes())["snapshots"]
    log = Path(__file__).parents[3] / "examples/synthetic-cache-log.jsonl"
    assert ratecard.report(log).snapshot == newest["id"]
