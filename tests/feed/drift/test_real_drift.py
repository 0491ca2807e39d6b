import shutil

import pytest


@pytest.fixture
def between(cli, shared, tmp_path):
    """Give LiteLLM's feeds of two days."""

    def run(*days):
        store, feeds = tmp_path / "store", []
        for day in days:
            (tmp_path / day / "litellm").mkdir(parents=True)
            shutil.copy(shared / f"captures/litellm/{day}.json.gz", tmp_path / day / "litellm")
            words = (
                ("build", "--no-publish", "--allow-loss", "--captures") if feeds else ("backfill",)
            )
            assert cli(*words, tmp_path / day, "--store", store).exit_code == 0
            feeds.append(shutil.copy(store / "prices.json", tmp_path / f"{day}.json"))
        return feeds

    return run


def test_the_rise_of_december_is_on_the_first_screen(cli, between):
    feeds = between("2026-12-15", "2026-12-19")
    for form in ("text", "markdown"):
        screen = cli("diff", *feeds, "--format", form).stdout.splitlines()[:24]
        (line,) = (line for line in screen if "gpt-5.6-sol" in line.replace("`", "").split())
        assert "4 → 5 (+25%)" in line
        assert "20 → 30 (+50%)" in line


def test_six_weeks_of_changes_fit_a_pull_request(cli, between):
    body = cli("diff", *between("2026-10-18", "2026-12-01"), "--format", "markdown").stdout
    assert len(body) < 65_536
    in_view = body.partition("<details>")[0]
    assert "Labs' price changes" in in_view
    assert in_view.count("\n") < 70
