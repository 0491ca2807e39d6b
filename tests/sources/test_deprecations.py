import pytest

from ratecard.model.observation import ModelFacts, Problem, Skipped, SourceError
from ratecard_sources import all_sources
from ratecard_sources.common.source import Capture

ANNOUNCEMENT = "Shutdown date | Model / system | Recommended replacement"


def table(header, *rows):
    rule = " | ".join("---" for _ in header.split(" | "))
    return "\n" + "".join(f"| {line} |\n" for line in (header, rule, *rows)) + "\n"


def markdoc(*rows):
    header = ("Model", "Release date", "Shutdown date", "Recommended replacement")
    body = "\n  ---\n\n".join("".join(f"  * {cell}\n" for cell in row) for row in (header, *rows))
    return "{% table %}\n" + body + "{% /table %}\n"


def findings(lab, page):
    capture = Capture("2026-08-01", {"index.md": page.encode()})
    return list(all_sources()[f"{lab}-deprecations"].parse(capture))


def facts(lab, page):
    return {one.name: one.facts for one in findings(lab, page) if isinstance(one, ModelFacts)}


@pytest.mark.parametrize(
    "written", ["2026-09-03", "2026\u201109\u201103", "Sep 3, 2026", "**September 3rd, 2026**"]
)
def test_the_ways_to_write_a_day(written):
    page = table(ANNOUNCEMENT, f"{written} | `gpt-a` | `gpt-b` or `gpt-c*`")
    assert facts("openai", page) == {"gpt-a": {"shutdown_on": "2026-09-03", "successor": "gpt-b"}}


def test_every_id_in_a_cell_ends_and_no_endpoint_or_feature():
    page = table(
        ANNOUNCEMENT,
        r"2026-09-03 | `gpt-a-0613` \| `gpt-a`, `ft-gpt-a` | ---",
        "2026-09-03 | `gpt-b` (including `gpt-c`, which points to this snapshot) | ---",
        "2026-09-03 | gpt-d | ---",
        "2026-09-03 | `/v1/edits` | `gpt-e`",
        "2026-09-03 | New fine-tuning training on `gpt-f` | `gpt-e`",
    )
    assert set(facts("openai", page)) == {
        *("gpt-a-0613", "gpt-a", "ft:gpt-a", "gpt-b", "gpt-c", "gpt-d")
    }
    assert sum(isinstance(one, Skipped) for one in findings("openai", page)) == 2


def test_a_table_of_fine_tuned_models_does_not_end_their_bases():
    page = table("Shutdown date | Deprecated model | Training price", "2026-09-03 | `ada` | $1")
    assert list(facts("openai", page)) == ["ft:ada"]


def test_the_newest_announcement_dates_a_model():
    page = table(ANNOUNCEMENT, "2026-10-23 | `gpt-a` | -")
    page += table(ANNOUNCEMENT, "2026-03-26 | `gpt-a` | `gpt-b`")
    assert facts("openai", page) == {"gpt-a": {"shutdown_on": "2026-10-23"}}


@pytest.mark.parametrize(
    "strange",
    [
        "Early 2027 | `gpt-a` | -",
        "2026-02-30 | `gpt-a` | -",
        "2026-10-23 | `gpt-a`",
        "2026-10-23 | `gpt-a` in batch only | -",
    ],
)
def test_a_strange_row_costs_that_model_and_no_older_row_speaks_for_it(strange):
    page = table(ANNOUNCEMENT, strange, "2026-10-23 | `gpt-b` | -", "2025-01-01 | `gpt-a` | -")
    assert list(facts("openai", page)) == ["gpt-b"]
    assert sum(isinstance(one, Problem) for one in findings("openai", page)) == 1


def test_agents_are_read_and_a_table_of_other_things_is_named():
    page = table("Agent | Shutdown date", "`helper-1` | May 1, 2026")
    page += table("Tool | Shutdown date", "`search-1` | May 1, 2026") + "<table><tr></tr></table>"
    assert facts("gemini", page) == {"helper-1": {"shutdown_on": "2026-05-01"}}
    named = [one.key for one in findings("gemini", page) if not isinstance(one, ModelFacts)]
    assert named == ["<table><tr></tr></table>", "Tool | Shutdown date"]


def test_openais_tables_of_upcoming_and_past_shutdowns():
    page = table(
        "Shutdown date | Affected model | Status | Recommended replacement | Notice date",
        "**Jan 14, 2027** | GPT-9 mini (`gpt-9-mini-2026`) | Deprecated | `gpt-z` | Oct 1, 2026",
    )
    page += "Fine-tuned versions of the models listed above follow the same shutdown schedule.\n"
    page += table(
        "Shutdown date | Affected feature or endpoint | Status", "**Jan 6, 2027** | evals | Ends"
    ) + table(
        "Shutdown date | Affected model or feature | Listed replacement | Notice date",
        "**Jun 6, 2025** | `gpt-c` Historical price $60.00 / 1M tokens | `gpt-z` | Jun 1, 2023",
        "**Jun 13, 2024** Earliest estimate | `gpt-d` | No one-to-one replacement | Jun 1, 2023",
        "**Jan 4, 2024** | `gpt-e` (Codex models) | - | Jun 1, 2023",
        "**Jan 4, 2024** | Fine-tuning on `gpt-f` Training price $30 | - | Jun 1, 2023",
    )
    names = ("gpt-9-mini", "gpt-9-mini-2026")
    upcoming = {"shutdown_on": "2027-01-14", "successor": "gpt-z"}
    assert facts("openai", page) == {
        **dict.fromkeys((*names, *(f"ft:{name}" for name in names)), upcoming),
        "gpt-c": {"shutdown_on": "2025-06-06", "successor": "gpt-z"},
        "gpt-d": {},
        "gpt-e": {"shutdown_on": "2024-01-04"},
    }
    assert [type(one) for one in findings("openai", page)].count(Skipped) == 2


@pytest.mark.parametrize(
    "words", ["the endpoint is automatically routing API requests", "API requests to `a` route"]
)
def test_geminis_other_words_for_routing(words):
    page = markdoc(("`a`", "", "December 3, 2026", f"`z` (effective then, {words} to `z`)"))
    assert facts("gemini", page)["a"]["routed_to"] == "z"


@pytest.mark.parametrize("lab", ["anthropic", "openai", "gemini"])
@pytest.mark.parametrize(
    "page", ["", "# Moved\n", "<!doctype html>", table("Model | End", "a | b")]
)
def test_a_page_without_its_tables_is_refused(lab, page):
    with pytest.raises(SourceError):
        findings(lab, page)


def test_anthropics_not_sooner_than_is_no_shutdown():
    page = table(
        "API model name | Current state | Deprecated | Tentative retirement date",
        "claude-a | Active | N/A | Not sooner than June 9, 2027",
        "claude-b | Retired | June 5, 2026 | August 5, 2026",
    ) + table(
        "Retirement Date | Deprecated Model | Recommended Replacement",
        "August 5, 2026 | `claude-b` | `claude-a`",
        "July 21, 2025 | `claude-2.1` | `claude-a`",
    )
    found = facts("anthropic", page)
    assert found["claude-a"] == {}
    assert found["claude-b"] == {"shutdown_on": "2026-08-05", "successor": "claude-a"}
    assert found["claude-2"]["shutdown_on"] == "2025-07-21"


def test_gemini_routes_an_id_without_ending_it():
    page = markdoc(
        ("`a`", "May 7, 2026", "N/A", "`z` (the endpoint automatically routes requests to `z`)"),
        ("`b`", "May 2026", "December 1, 2026", "`z` (requests will automatically route to `z`)"),
        ("`c`", "", "No shutdown date announced", "`z` (calls will automatically route to `z`)"),
    )
    assert facts("gemini", page) == {
        "a": {"released_on": "2026-05-07", "successor": "z", "routed_to": "z"},
        "b": {"shutdown_on": "2026-12-01", "successor": "z", "routed_to": "z"},
        "c": {"successor": "z"},
    }


@pytest.mark.parametrize(
    ("lab", "file", "model", "day"),
    [
        ("anthropic", "2026-02-20.md", "claude-3-haiku-20240307", "2026-04-20"),
        ("anthropic", "2026-02-20.md", "claude-opus-4-1-20250805", None),
        ("anthropic", "2026-08-22.md", "claude-opus-4-1-20250805", "2026-08-05"),
        ("openai", "2026-04-03.md", "gpt-4-1106-preview", "2026-03-26"),
        ("openai", "2026-07-06.md", "gpt-4-1106-preview", "2026-10-23"),
        ("openai", "2026-07-06.md", "babbage-002", "2026-09-28"),
        ("gemini", "2026-11.excerpt.md", "gemini-3-pro-preview", "2026-03-09"),
    ],
)
def test_the_real_pages(shared, lab, file, model, day):
    (path,) = shared.glob(f"*/{lab}-deprecations/{file}")
    page = path.read_text(encoding="utf-8")
    assert facts(lab, page)[model].get("shutdown_on") == day
    assert not any(isinstance(one, Problem) for one in findings(lab, page))
