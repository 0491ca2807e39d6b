import pytest

import ratecard


@pytest.fixture
def saved(tmp_path):
    """Write a file, and give its path."""

    def save(content, name="log"):
        path = tmp_path / "logs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def run(cli, feed, saved):
    return lambda content, *options: cli("report", saved(content), "--feed", feed, *options)


@pytest.fixture
def report(table):
    return lambda *paths, **options: ratecard.report(paths, table=table, **options)
