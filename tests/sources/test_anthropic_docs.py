import pytest

from ratecard.model.observation import Problem, Remark, Skipped
from ratecard_sources.anthropic_docs import SOURCE
from support.pages import Reading, table

GOOD = "Claude Opus 9 | $7 / MTok | $35 / MTok"


def page(*rows):
    return "## Model pricing\n" + table("Model | Base input tokens | Output tokens", GOOD, *rows)


def test_columns_are_found_by_header_in_any_order_and_spelling():
    text = "## Model pricing\n" + table(
        "Output Tokens | Cache Hits & Refreshes | Model | 1h cache writes | 5m Cache Writes"
        " | Base Input Tokens",
        r"\$35 / MTok | $0.7 / MTok<sup>1</sup> | Claude Opus 9.1 | $14 / MTok | $8.75 / MTok"
        " | $7 USD / MTok",
    )
    read = Reading(SOURCE, text)
    assert read.price("claude-opus-9-1") == {
        "base": "cache_read=0.7 cache_write=8.75 cache_write_1h=14 input=7 output=35"
    }
    model = read.models["claude-opus-9-1"]
    assert (model.seller, model.as_of) == ("anthropic", None)
    assert model.key == "Model pricing: Claude Opus 9.1"


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Claude Haiku 3.5 ([retired, except on Cloud (managed)](/a))", "claude-3-5-haiku"),
        ("Claude Opus 3 ([deprecated](/a))", "claude-3-opus"),
        ("Claude Mythos 5 ([limited availability](/a))", "claude-mythos-5"),
        ("Claude Mythos Preview", "claude-mythos-preview"),
    ],
)
def test_display_names_become_api_ids(label, name):
    read = Reading(SOURCE, page(f"{label} | $1 / MTok | $2 / MTok"))
    assert read.price(name) == {"base": "input=1 output=2"}


def test_tiers_join_the_model_and_token_counts_do_not():
    text = page("Claude Opus 8 | $6 / MTok | $30 / MTok")
    text += "### Fast mode pricing\n" + table(
        "Model | Input | Output", "Claude Opus 9 / Claude Opus 8 | $20 / MTok | $90 / MTok"
    )
    text += "### Batch processing\n" + table(
        "Model | Batch input | Batch output", "Claude Opus 9 | $3.50 / MTok | $17.50 / MTok"
    )
    text += "### Tool use pricing\n" + table("Model | Input", "Claude Opus 9 | 346 tokens")
    read = Reading(SOURCE, text)
    assert read.price("claude-opus-9") == {
        "base": "input=7 output=35",
        "fast": "input=20 output=90",
        "batch": "input=3.5 output=17.5",
    }
    assert read.price("claude-opus-8")["fast"] == "input=20 output=90"
    assert read.findings[2:] == [Skipped("Tool use pricing", "not priced per token")]


def test_rows_by_prompt_size():
    text = page(
        "Claude Haiku 9 (for prompts up to 100,000 tokens) | $1 / MTok | $2 / MTok",
        "Claude Haiku 9 (for prompts over 100,000 tokens) | $3 / MTok | $4 / MTok",
    )
    assert Reading(SOURCE, text).price("claude-haiku-9") == {
        "base": "input=1 output=2",
        "above 100,000 tokens": "input=3 output=4",
    }


@pytest.mark.parametrize(
    "section",
    [
        "For Claude Opus 9 or Opus 8:\n"
        + table(
            "≤ 200K input tokens | > 200K input tokens",
            "Input: $7 / MTok | Input: $14 / MTok",
            "Output: $35 / MTok | Output: $50 / MTok",
        ),
        table(
            "Model | ≤ 200K input tokens | > 200K input tokens",
            "Claude Opus 8 / 9 | Input: $7 / MTok | Input: $14 / MTok",
            " | Output: $35 / MTok | Output: $50 / MTok",
        ),
    ],
)
def test_long_context_tables(section):
    read = Reading(SOURCE, f"{page()}### Long context pricing\n\n{section}")
    assert read.price("claude-opus-9")["above 200,000 tokens"] == "input=14 output=50"


@pytest.mark.parametrize(
    ("day", "rates", "scheduled"),
    [
        ("2027-03-31", "input=1 output=2", {"2027-04-01": {"base": "input=3 output=4"}}),
        ("2027-04-01", "input=3 output=4", {}),
    ],
)
def test_the_price_in_force_is_that_of_the_captures_day(day, rates, scheduled):
    text = page(
        "Claude Sonnet 9 [through March 31, 2027](/a) | $1 / MTok | $2 / MTok",
        "Claude Sonnet 9 starting April 1, 2027 | $3 / MTok | $4 / MTok",
    )
    read = Reading(SOURCE, text, day)
    assert read.price("claude-sonnet-9") == {"base": rates}
    assert read.scheduled("claude-sonnet-9") == scheduled


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Claude Haiku 9 (for students) | $1 / MTok | $2 / MTok", "unreadable model name"),
        ("Claude Haiku 9 | $1 / KTok | $2 / MTok", "unreadable price '$1 / KTok'"),
        ("Claude Haiku 9 | ~~$2~~ $1 / MTok | $2 / MTok", "unreadable price"),
        ("Claude Haiku 9 | $0 / MTok | $2 / MTok", "not a price"),
        ("Claude Haiku 9 | $1 / MTok | - ", "no readable output price"),
        ("Claude Haiku 9 | $1 / MTok | $1 / MTok | $2 / MTok", "4 cells under 3 headers"),
        ("Claude Haiku 9 starting June 31, 2026 | $1 / MTok | $2 / MTok", "range"),
    ],
)
def test_an_unreadable_row_costs_that_model_only(row, reason):
    read = Reading(SOURCE, page(row))
    assert list(read.models) == ["claude-opus-9"]
    problem = next(each for each in read.findings if isinstance(each, Problem))
    assert problem.key == "Model pricing: Claude Haiku 9"
    assert reason in problem.reason


def test_what_is_new_on_the_page_is_reported_and_not_read():
    text = "## Model pricing\n" + table("Model | Input | Output | 1d writes", f"{GOOD} | $9 / MTok")
    text += "### Slow mode\n" + table(
        "Model | Input | Output", "Claude Opus 9 | $1 / MTok | $2 / MTok"
    )
    read = Reading(SOURCE, text)
    assert read.price("claude-opus-9") == {"base": "input=7 output=35"}
    assert read.reasons(Remark) == [
        "unknown column '1d writes'",
        "token prices under an unknown heading",
    ]
