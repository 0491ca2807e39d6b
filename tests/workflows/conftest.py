import pytest

from support.daily_job import DailyJob
from support.github import local_github
from support.warm_commands import warm_commands


@pytest.fixture(scope="session")
def commands():
    with warm_commands() as folder:
        yield folder


@pytest.fixture
def github(tmp_path, commands):
    with local_github(tmp_path / "github", commands) as running:
        yield running


@pytest.fixture
def job(cli, github, server, tmp_path):
    """A repository whose seeded store is live."""
    running = DailyJob(github, server)
    running.seed(cli, tmp_path / "seed")
    return running
