"""A client installed from release ca61c18 reads the feed that this code publishes."""

import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from jsonschema_rs import validator_for

from ratecard.identity import row_id

ROOT = Path(__file__).parents[2]
READ_EVERYTHING = """
import json, sys, ratecard
assert ratecard.__file__.startswith(sys.argv[1])
table = ratecard.PriceTable()
table.refresh("prices.json")
ids = [name for name in table.rows if "/" not in name]
for name in ids:
    table.explain(name).summary()
    table.quote(name, at="2026-01-01")
print(json.dumps({name: str(table.quote(name).rate("input")) for name in ids}))
"""


def git(*words):
    return subprocess.run(["git", "-C", ROOT, *words], capture_output=True, check=False).stdout


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if git("rev-parse", "--is-shallow-repository") != b"false\n":
        pytest.skip("needs the repository's whole history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(git("archive", "ca61c18", "feed", "schema"))) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def run_released(release, public):
    def run(*arguments):
        paths = os.pathsep.join(str(release / name) for name in ("feed", "schema"))
        environment = {**os.environ, "PYTHONPATH": paths}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=public, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def read(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize(
    ("name", "schema"),
    [
        ("prices.json", "prices"),
        ("labs.json", "prices"),
        ("history.json", "history"),
        ("changes.json", "changes"),
        ("snapshots/index.json", "snapshots"),
    ],
)
def test_its_schemas_accept_our_files(release, public, name, schema):
    released = read(release / f"schema/ratecard_schema/{schema}.schema.json")
    validator_for(released, validate_formats=True).validate(read(public / name))


def test_it_refreshes_to_our_feed_and_quotes_our_prices(release, public, run_released):
    quoted = json.loads(run_released("-c", READ_EVERYTHING, release))
    labs = read(public / "labs.json")["models"]
    assert quoted == {name: row["rates"]["input"] for name, row in labs.items()}


def test_it_checks_a_pin_of_ours_against_our_feed(cli, public, run_released, tmp_path):
    pin = tmp_path / "pin.json"
    assert cli("pin", "gpt-4o", "o3", "--feed", public / "labs.json", "--to", pin).exit_code == 0
    checked = run_released("-m", "ratecard", "pin", "--check", "--to", pin, "--feed", "labs.json")
    assert checked.startswith("No drift")


def test_no_variant_has_a_condition_that_it_would_take_for_the_base_price(public):
    periods = read(public / "history.json")["models"].values()
    priced = [*read(public / "prices.json")["models"].values(), *(p for ps in periods for p in ps)]
    fields = {field for one in priced for variant in one.get("variants", ()) for field in variant}
    assert fields <= {"rates", "filled_from", "tier", "region", "above_tokens", "windows"}


def test_each_of_its_ids_is_still_a_row_or_an_alias(release, public):
    rows = read(public / "prices.json")["models"]
    aliases = {row_id(r["seller"], name) for r in rows.values() for name in r.get("aliases", ())}
    released = read(release / "feed/ratecard/data/prices.json")["models"]
    assert sorted(released.keys() - rows.keys() - aliases) == []
