"""The SQL in docs/logs.md, run as written."""

import csv
import json
import random
import re
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

import ratecard
from ratecard.billing.effective import EffectivePrices
from ratecard_pipeline.publish.csv_files import effective_csv

DUCKDB, SPARK, JOIN = re.findall(
    r"```sql\n(.*?)```", (Path(__file__).parents[3] / "docs/logs.md").read_text("utf-8"), re.S
)
COUNTS = [
    f"{name}_tokens" for name in ("input", "output", "cache_read", "cache_write", "reasoning")
]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, table):
    monkeypatch.chdir(tmp_path)
    Path("effective-rates.csv").write_bytes(effective_csv(EffectivePrices(table.feed)))


def write_calls(calls):
    header = ",".join(["day", "model", "tier", "region", *COUNTS])
    Path("calls.csv").write_text("".join(f"{line}\n" for line in (header, *calls)))


def on_duckdb():
    with duckdb.connect() as warehouse:
        warehouse.execute(f"{DUCKDB} CREATE TABLE calls AS FROM 'calls.csv'")
        return warehouse.execute(JOIN).fetchone()


def on_spark():
    sql = pytest.importorskip("pyspark.sql", reason="needs the spark extra, and Java")
    local = sql.SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with local.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        for statement in SPARK.split(";")[:-1]:
            spark.sql(statement)
        counts = ", ".join(f"{name} BIGINT" for name in COUNTS)
        schema = f"day DATE, model STRING, tier STRING, region STRING, {counts}"
        spark.read.csv("calls.csv", schema, header=True).createTempView("calls")
        return tuple(spark.sql(JOIN).first())


@pytest.mark.parametrize("joined", [on_duckdb, on_spark])
def test_the_join_gives_the_reports_total_with_derived_rates(cli, feed, joined):
    pick = random.Random(2)
    offers = (
        "o3,standard,global",
        "sonar,standard,global",
        "gpt-4o-2024-08-06,batch,global",
        "gpt-5.6-sol,flex,eu",
        "claude-sonnet-4-5-20250929,batch,global",
        "claude-opus-5,fast,us",
        "bedrock/claude-sonnet-4-5,standard,us",
        "gemini-2.5-pro,priority,global",
    )
    days = ("2025-01-01", "2025-06-09", "2025-06-10", "2026-08-21", "2026-12-01")
    calls = []
    for _ in range(2000):
        offer = pick.choice(offers)
        day = pick.choice(days if offer.startswith("o3") else days[3:])
        prompt, output = pick.choice((pick.randrange(1, 400_000), 200_000)), pick.randrange(1, 9000)
        read, written = pick.randrange(prompt), pick.choice((0, pick.randrange(9000)))
        calls.append(f"{day},{offer},{prompt},{output},{read},{written},{output // 2}")
    write_calls(calls)
    printed = json.loads(cli("report", "calls.csv", "--feed", feed, "--json").stdout)
    assert printed["calls"] == 2000
    assert joined() == (Decimal(printed["total"]).scaleb(6), 0)


def test_what_the_file_cannot_price_is_counted():
    write_calls(
        (
            "2026-08-01,sonar,standard,global,1000,1000,0,0,0",
            "2026-08-01,no-such-model,standard,global,1,1,0,0,0",
            "2026-08-01,bedrock/claude-sonnet-4-5,batch,global,10,1,10,0,0",
            "2026-08-01,deepseek-v4-pro,standard,global,1,1,0,0,0",
        )
    )
    assert on_duckdb() == (7000, 3)


def test_a_derived_rate_is_marked():
    marked = "SELECT derived FROM 'effective-rates.csv' WHERE id = 'gpt-4o' AND tier = 'batch'"
    assert duckdb.sql(marked).fetchall() == [("cache_read|cache_write",)]


def test_every_alias_and_special_row_joins_at_its_cost():
    """In the bundled feed, on a day after its announced prices begin."""
    table = ratecard.PriceTable()
    Path("effective-rates.csv").write_bytes(effective_csv(EffectivePrices(table.feed)))
    with Path("effective-rates.csv").open(encoding="utf-8") as file:
        names = {name for line in csv.DictReader(file) for name in line["aliases"].split("|")}
    names |= {name for name, row in table.rows.items() if "scheduled" in row or "search" in name}
    calls = [(name, size) for name in sorted(names - {""}) for size in (1000, 300_000)]
    write_calls(f"2027-06-01,{name},standard,global,{size},100,0,0,0" for name, size in calls)
    each = JOIN.replace("AS micro_usd\n", "AS micro_usd, c.model, c.input_tokens\n", 1)
    with duckdb.connect() as warehouse:
        warehouse.execute(f"{DUCKDB} CREATE TABLE calls AS FROM 'calls.csv'")
        joined = warehouse.execute(f"{each.rpartition('SELECT')[0]} FROM priced").fetchall()
    assert len(joined) == len(calls) > 1000
    priced = [line for line in joined if line[0] is not None]
    assert len(priced) > 0.8 * len(calls)
    for amount, name, size in priced:
        cost = table.cost(name, ratecard.Usage(size, 100), at="2027-06-01")
        assert abs(amount - cost.total.scaleb(6)) < Decimal("0.001"), name
