import gzip
import json
import os
import subprocess
import sys
import threading
from decimal import Decimal

import pytest

from ratecard import FeedError, PriceTable, StalePriceTableWarning, Usage
from ratecard.feedfile import staleness
from ratecard.feedfile.bundled import Lines
from ratecard.feedfile.checksum import with_checksum
from ratecard.feedfile.layout import dump_lines
from ratecard.model.times import days_after, today
from support.server import Reply
from support.small_feeds import HISTORY, ROWS, document, rates, row, table_of, variant, write

MILLION = Usage(1_000_000)
CHEAPER = document(*ROWS, row("gpt-4o", "1/2", seller="openai", aliases=["gpt-4o-2024-08-06"]))
HISTORY_FILE = {"schema": "ratecard-history/1", "models": HISTORY}


def changed(row_id, base):
    return dump_lines(document(*ROWS, row(row_id, base, seller="openai")))


def test_refresh_uses_the_url_that_the_table_names_and_the_history_beside_it(tmp_path, server):
    zipped = Reply(gzip.compress(dump_lines(CHEAPER)), headers={"Content-Encoding": "gzip"})
    table = table_of(tmp_path, *ROWS, url=server.serve("/v1/prices.json", zipped))
    server.serve("/v1/history.json", dump_lines(HISTORY_FILE))
    assert table.cost("gpt-4o", MILLION).total == Decimal("2.5")
    table.refresh()
    asked = list(server.requests)
    assert table.cost("gpt-4o", MILLION).total == 1
    assert table.cost("o3", MILLION, at="2025-06-01").total == 10
    assert server.requests == asked


def test_refresh_without_a_url_says_so(table):
    with pytest.raises(FeedError, match="names no URL"):
        table.refresh()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(dump_lines(CHEAPER) + b"}"), "not valid JSON"),
        (Reply(dump_lines(CHEAPER)[:900], headers={"Content-Length": 9999}), "prices.json"),
        (Reply(b"<html>"), "not valid JSON"),
        (Reply(b"{}"), "not a Ratecard feed"),
        (Reply(status=500), "HTTP 500"),
        (Reply(b" " * 100, drip=0.05), "timed out"),
        (Reply(b" " * 200_000), "larger than the limit"),
        (Reply(gzip.compress(b" " * 10**7), headers={"Content-Encoding": "gzip"}), "larger than"),
        (Reply(dump_lines(document(*ROWS[:3]))), "shrunk"),
        (Reply(dump_lines({**CHEAPER, "date": "2020-08-01"})), "older"),
        (Reply(dump_lines({**CHEAPER, "schema": "ratecard/2"})), "upgrade ratecard"),
        (Reply(dump_lines({**CHEAPER, "currency": "CNY"})), "not in USD"),
        (Reply(changed("o3", "-1/8")), "broken at o3"),
        (Reply(changed("o3", "NaN/8")), "broken at o3"),
    ],
)
def test_a_bad_refresh_keeps_the_table(table, server, reply, cause):
    with pytest.raises(FeedError, match=f"{cause}.* is kept"):
        table.refresh(server.serve("/prices.json", reply), timeout=1, max_bytes=100_000)
    assert table.cost("gpt-4o", MILLION).total == Decimal("2.5")


def test_threads_see_one_whole_feed_or_the_other(table, tmp_path, feed):
    feeds = [write(tmp_path, CHEAPER), feed] * 10
    refresher = threading.Thread(target=lambda: [table.refresh(path) for path in feeds])
    refresher.start()
    seen = set()
    while refresher.is_alive() or not seen:
        seen.add(table.cost("gpt-4o", Usage(10**6, 10**6)).total)
    assert seen <= {Decimal("12.5"), 3}


def test_save_and_load_round_trip_with_history(tmp_path):
    write(tmp_path, HISTORY_FILE, "history.json")
    table = table_of(tmp_path, *ROWS)
    table.save(tmp_path / "new" / "saved.json")
    again = PriceTable.load(tmp_path / "new" / "saved.json")
    assert (again.header, again.rows, again.history) == (table.header, table.rows, HISTORY)


def test_a_history_of_other_prices_is_not_used(tmp_path):
    write(tmp_path, HISTORY_FILE, "history.json")
    cost = table_of(tmp_path, row("o3", "7/7", seller="openai")).cost(
        "o3", MILLION, at="2025-06-01"
    )
    assert (cost.total, "no history" in cost.notes[0]) == (7, True)


def test_a_save_killed_halfway_leaves_the_earlier_file(feed, tmp_path):
    target = write(tmp_path, CHEAPER)
    script = (
        "import os, sys, ratecard; os.fsync = lambda _: os._exit(9);"
        "ratecard.load(sys.argv[1]); ratecard.save(sys.argv[2])"
    )
    assert subprocess.run([sys.executable, "-c", script, feed, target]).returncode == 9
    assert target.read_bytes() == dump_lines(CHEAPER)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sealed_feed_loads_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "pin.json"
    text = json.dumps(with_checksum({**CHEAPER, "pin": {}}), indent=4, sort_keys=True)
    path.write_text(text, encoding, newline="\r\n")
    PriceTable.load(path).save(path)
    assert PriceTable.load(path).cost("gpt-4o", MILLION).total == 1


@pytest.mark.parametrize(
    "edited", [{**with_checksum(CHEAPER), "models": dict(ROWS)}, {**CHEAPER, "pin": {}}]
)
def test_an_edited_pin_is_refused(tmp_path, edited):
    with pytest.raises(FeedError, match="was edited"):
        PriceTable.load(write(tmp_path, edited))


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_one_row_is_read_from_its_line(newline):
    feed = document(*ROWS, withheld={"gone": {"gate": "x"}})
    lines = Lines(dump_lines(feed).replace(b"\n", newline))
    assert {row_id: lines[row_id] for row_id, _ in ROWS} == feed["models"]
    assert "gone" not in lines and "models" not in lines
    assert {**lines.header(), "models": dict(lines.items())} == feed


def test_a_registered_price_outranks_the_feed_and_survives_a_refresh(table, tmp_path):
    table.cost("gpt-4o", MILLION)
    table.register_model_price("gpt-4o", input="0.3", output=1.2)
    table.register_model_price("Mine", input=4, output=4, variants=[variant("3/3", tier="batch")])
    table.refresh(write(tmp_path, CHEAPER))
    assert table.cost("gpt-4o-2024-08-06", MILLION, at="2025-01-01").total == Decimal("0.3")
    assert table.cost("Mine", MILLION, seller="azure", tier="batch").total == 3
    assert table.cost("gpt-4o", MILLION, seller="azure").total == Decimal("2.5")
    assert table.explain("gpt-4o").row_source == "register_model_price"


@pytest.mark.parametrize("given", [rates("-1/1"), rates("nan/1"), rates("1/1", cached=1)])
def test_a_bad_registered_price_is_refused(table, given):
    with pytest.raises(ValueError, match="rate"):
        table.register_model_price("mine", **given)


def test_a_stale_table_warns_once_at_the_callers_line(tmp_path, monkeypatch):
    monkeypatch.setattr(staleness, "_warned", False)
    with pytest.warns(StalePriceTableWarning, match="from 2020-01-01") as caught:
        for _ in range(2):
            table_of(tmp_path, *ROWS, date="2020-01-01").cost("o3", MILLION)
    assert [os.fspath(warning.filename) for warning in caught] == [__file__]


@pytest.mark.parametrize(("age", "stale"), [(45, False), (46, True)])
def test_a_table_is_stale_past_45_days(tmp_path, age, stale):
    day = days_after(today(), -age)
    assert table_of(tmp_path, *ROWS, date=day).is_stale is stale
