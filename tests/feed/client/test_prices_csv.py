import csv
import io

from ratecard_pipeline.publish.csv_files import prices_csv
from support.small_feeds import HISTORY, ROWS, document, row


def lines_of(row_id, *columns, rows=ROWS):
    text = prices_csv(document(*rows)["models"], HISTORY).decode()
    lines = [line for line in csv.DictReader(io.StringIO(text)) if line["id"] == row_id]
    return [tuple(line[column] for column in columns) for line in lines]


def test_each_period_has_its_dates():
    assert lines_of("o3", "valid_from", "valid_to", "input", "cache_read", "status") == [
        ("2025-04-16", "2025-06-10", "10", "", "past"),
        ("2025-06-10", "", "2", "", "single"),
    ]


def test_a_tier_ends_where_long_context_begins():
    assert lines_of("claude-sonnet-4-5", "tier", "above_tokens", "up_to_tokens", "input") == [
        ("standard", "0", "200000", "3"),
        ("batch", "0", "200000", "1.5"),
        ("standard", "200000", "", "6"),
    ]


def test_rates_that_depend_on_the_hour_say_so():
    hours = [("peak",), ("days 12345 00:00-01:00 10:00-24:00",)]
    assert lines_of("deepseek-v4-pro", "hours") == hours


def test_text_is_never_a_formula():
    rows = [row("host/=SUM(A1)", "1/1"), row("@x", "1/1", seller="host")]
    assert lines_of("host/=SUM(A1)", "model", rows=rows) == [("'=SUM(A1)",)]
    assert lines_of("'@x", "valid_from", rows=rows) == [("2025-01-01",)]


def test_a_present_price_has_its_rows_evidence():
    rows = [row("gpt-9", "1/1", seller="openai", source="openai-docs", as_of="2026-02-03")]
    assert lines_of("gpt-9", "source", "as_of", rows=rows) == [("openai-docs", "2026-02-03")]
