"""List what programs may rely on, one fact a line. A release may only add to the list.

It uses public names only, so that it runs on any release.
"""

import contextlib
import inspect
import json
import shutil
from importlib import import_module
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

import ratecard
from ratecard.cli import make_app

LOG = Path(__file__).parents[2] / "examples/synthetic-cache-log.jsonl"
FEED = "--feed table.json"
JSON_COMMANDS = [
    f"cost gpt-4o --input 21 --output 5 {FEED} --json",
    f"explain gpt-4o {FEED} --json",
    f"explain groq/llama-3.3-70b {FEED} --json",
    f"history gpt-4o {FEED} --json",
    f"list {FEED} --json",
    f"list --summary {FEED} --json",
    f"report log.jsonl {FEED} --json",
    f"report log.jsonl --by model {FEED} --json",
    f"cache plan claude-sonnet-4-6 --prefix 20000 --calls 500 --output 300 {FEED} --json",
    f"cache audit log.jsonl {FEED} --json",
    "diff earlier.json table.json --json",
    "pin --check --to pin.json --feed table.json --json",
    "verify receipts.jsonl --json",
]
OTHER_COMMANDS = [
    "diff table.json table.json",
    "diff table.json absent.json",
    f"cost no-such-model --input 1 {FEED}",
    f"list no-such-model {FEED}",
    "validate table.json",
    "accept no-such-row --store store",
    "build --offline --store store --out public --url https://example.org/feed/",
]


def interface(fixtures, scratch):
    shutil.copytree(fixtures, scratch, dirs_exist_ok=True)
    shutil.copy(LOG, scratch / "log.jsonl")
    with contextlib.chdir(scratch):
        app = make_app()
        return {*python_names(), *objects(), *options(get_command(app)), *outputs(app)}


def python_names():
    for module in map(import_module, ("ratecard", "ratecard.cache", "ratecard.guard")):
        for name in module.__all__:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))


def described(name, value):
    yield name
    if inspect.isclass(value):
        yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-1])
        for member in dir(value):
            if not member.startswith("_") and not any(
                hasattr(builtin, member) for builtin in (tuple, Exception)
            ):
                yield from described(f"{name}.{member}", getattr(value, member))
    if callable(value):
        with contextlib.suppress(ValueError):  # a built-in constructor
            for place, argument in enumerate(inspect.signature(value).parameters.values()):
                yield f"{name}({argument.name})"
                if argument.kind is argument.POSITIONAL_OR_KEYWORD:
                    yield f"{name}({argument.name}) stands at {place}"
                if argument.default is not argument.empty:
                    yield f"{name}({argument.name}) is optional"


def objects():
    table = ratecard.PriceTable.load("table.json")
    for made in (table.quote("gpt-4o"), table.explain("gpt-4o"), ratecard.Budget(usd="1")):
        yield from (f"a {type(made).__name__} has {name}" for name in dir(made) if name[0] != "_")


def options(command, name="ratecard"):
    yield name
    for parameter in command.params:
        if parameter.param_type_name == "option":
            yield from (f"{name} {flag}" for flag in parameter.opts)
    for word, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from options(inner, f"{name} {word}")


def outputs(app):
    def run(command):
        return CliRunner().invoke(app, command.split(), catch_exceptions=False)

    for command in (*JSON_COMMANDS, *OTHER_COMMANDS):
        result = run(command)
        yield f"{command}: exits {result.exit_code}"
        if command in JSON_COMMANDS:
            yield from (f"{command}: {field}" for field in fields(json.loads(result.stdout)))
    yield from columns(
        "report --format csv", run(f"report log.jsonl --by model {FEED} --format csv").stdout
    )
    yield from published(Path("public"))


def published(folder):
    for path in folder.rglob("*.*"):
        name = path.relative_to(folder).as_posix()
        if not name.startswith(("assets/", "site-data/", "snapshots/2", ".")):
            yield f"published {name}"
    for name in ("prices.json", "history.json", "changes.json", "snapshots/index.json"):
        document = json.loads((folder / name).read_bytes())
        yield from (f"published {name}: {field}" for field in fields(document))
    yield from columns("published prices.csv", (folder / "prices.csv").read_text())


def columns(name, text):
    headings = text.splitlines()[0].split(",")
    return (f"{name}: column {place} is {heading}" for place, heading in enumerate(headings))


def fields(value, path=""):
    if isinstance(value, list):
        for entry in value:
            yield from fields(entry, f"{path}[]")
    elif isinstance(value, dict):
        for key, entry in value.items():
            inner = f"{path}.{'*' if path == '.models' else key}"
            yield inner
            yield from fields(entry, inner)
