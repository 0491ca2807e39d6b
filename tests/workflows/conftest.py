import pytest

from support.github import local_github


@pytest.fixture
def github(tmp_path):
    with local_github(tmp_path / "github") as running:
        yield running
