import pytest

from ratecard.model.observation import ModelFacts, Problem, Remark, SourceError
from ratecard.model.price import BASE
from ratecard_sources.deepseek_docs import SOURCE
from support.pages import DEEPSEEK, Reading

WEEKDAYS = ", Monday through Friday"


def windows(read):
    (off_peak,) = read.models["deepseek-a"].price.keys() - {BASE}
    return off_peak.windows


def test_the_peak_is_the_base_and_all_other_hours_are_off_peak():
    read = Reading(SOURCE, DEEPSEEK)
    assert read.price("deepseek-b") == {"base": "input=4 output=8", "off-peak": "input=2 output=4"}
    assert windows(read) == (
        ((1, 2, 3, 4, 5), ("00:00-01:00", "04:00-06:00", "10:00-24:00")),
        ((6, 7), ("00:00-24:00",)),
    )
    (every_day,) = windows(Reading(SOURCE, DEEPSEEK.replace(WEEKDAYS, "")))
    assert every_day.days == (1, 2, 3, 4, 5, 6, 7)


def test_a_legacy_name_has_the_price_of_the_model_that_serves_it():
    read = Reading(SOURCE, DEEPSEEK)
    assert read.price("deepseek-old") == read.price("deepseek-a") != read.price("deepseek-b")
    (facts,) = (one for one in read.findings if isinstance(one, ModelFacts))
    assert (facts.name, facts.facts) == ("deepseek-old", {"routed_to": "deepseek-a"})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("UTC", "Beijing time"),
        (WEEKDAYS, ". Weekends are off-peak"),
        ("Friday", "Saturday"),
        ("04:00", "25:00"),
        ("1M", "1K"),
        ("$", "¥"),
        ('colspan="3"', 'colspan="2"'),
        ("table", "div"),
    ],
)
def test_hours_or_units_that_are_not_understood_fail_the_page(old, new):
    with pytest.raises(SourceError):
        Reading(SOURCE, DEEPSEEK.replace(old, new))


def test_an_unreadable_cell_costs_one_model_and_another_table_is_named():
    announced = "<table><tr><td>MODEL</td><td>1M OUTPUT TOKENS</td></tr></table>"
    read = Reading(SOURCE, DEEPSEEK.replace("$8", "soon") + announced)
    assert set(read.models) == {"deepseek-a", "deepseek-old"}
    assert "unreadable price 'soon'" in read.reasons(Problem)
    assert read.reasons(Remark) == ["a table with no rows of present prices is not read"]


def test_the_real_page(shared):
    read = Reading(SOURCE, (shared / "samples/deepseek-docs/2026-10-31.html").read_bytes())
    assert (len(read.models), read.reasons(Problem)) == (4, [])
    assert read.price("deepseek-v4-pro") == {
        "base": "cache_read=0.044 input=1.32 output=3.96",
        "off-peak": "cache_read=0.022 input=0.66 output=1.98",
    }
