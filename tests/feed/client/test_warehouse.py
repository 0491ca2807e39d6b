"""The SQL in docs/logs.md, run as written."""

import json
import random
import re
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from ratecard import PriceTable
from ratecard.publish.prices_csv import prices_csv

LOAD, JOIN = re.findall(
    r"```sql\n(.*?)```", (Path(__file__).parents[3] / "docs/logs.md").read_text("utf-8"), re.S
)
HEADER = (
    "day,model,tier,region,input_tokens,output_tokens,cache_read_tokens,cache_write_tokens,"
    "reasoning_tokens\n"
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def joined(table, calls):
    Path("prices.csv").write_bytes(prices_csv({"models": table.rows}, {"models": table.history}))
    Path("calls.csv").write_text(HEADER + "".join(f"{call}\n" for call in calls))
    with duckdb.connect() as warehouse:
        warehouse.execute(f"{LOAD} CREATE TABLE calls AS FROM 'calls.csv'")
        return warehouse.execute(JOIN).fetchone()


def test_the_join_gives_the_reports_total(cli):
    pick = random.Random(2)
    offers = (
        ("o3", "standard", "global", 0),
        ("gpt-4o-2024-08-06", "standard", "global", 0),
        ("gpt-5.6-sol", "flex", "global", 9000),
        ("claude-sonnet-4-5-20250929", "batch", "global", 9000),
        ("bedrock/claude-sonnet-4-6", "standard", "us", 9000),
        ("gemini-2.5-pro", "standard", "global", 0),
    )
    days = ("2025-01-01", "2025-06-09", "2025-06-10", "2026-08-21", "2026-12-01")
    calls = []
    for _ in range(2000):
        model, tier, region, most_written = pick.choice(offers)
        day = pick.choice(days if model == "o3" else days[3:])
        prompt, output = pick.choice((pick.randrange(1, 400_000), 200_000)), pick.randrange(1, 9000)
        read, written = pick.randrange(prompt), pick.randint(0, most_written)
        calls.append(
            f"{day},{model},{tier},{region},{prompt},{output},{read},{written},{output // 2}"
        )
    total, unpriced = joined(PriceTable(), calls)
    printed = json.loads(cli("report", "calls.csv", "--json").stdout)
    assert (printed["calls"], unpriced) == (2000, 0)
    assert total == Decimal(printed["total"])


def test_what_the_file_cannot_price_is_counted(table):
    calls = (
        "2026-08-01,sonar,standard,global,1000,1000,0,0,0",
        "2026-08-01,no-such-model,standard,global,1,1,0,0,0",
        "2026-08-01,claude-sonnet-4-5,batch,global,200001,1,0,0,0",
        "2026-08-01,gpt-4o,batch,global,10,1,10,0,0",
        "2026-08-01,deepseek-v4-pro,standard,global,1,1,0,0,0",
    )
    assert joined(table, calls) == (Decimal("0.007"), 4)
