import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from typer.testing import CliRunner

from ratecard.cli import make_app
from support.server import running_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# The README has people set this, and the tests mean the bundled feed.
os.environ.pop("RATECARD_FEED", None)


@pytest.fixture
def server():
    with running_server() as running:
        yield running


@pytest.fixture(scope="session")
def shared():
    """The folder of real captures and samples, which is not part of the repository."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "captures").is_dir():
        pytest.skip("needs the real captures in ../shared")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run `ratecard ARGS…` in this process."""
    app = make_app()

    def run(*args, stdin=None):
        return CliRunner().invoke(app, list(map(str, args)), input=stdin, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def public(cli, tmp_path_factory):
    """The published folder of the bundled store, built once for all of a run's workers."""
    folder = tmp_path_factory.getbasetemp()
    folder = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "bundled"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            places = ("--store", folder / "store", "--out", folder / "public")
            result = cli("build", "--offline", *places)
            assert result.exit_code == 0, result.output
    return folder / "public"
