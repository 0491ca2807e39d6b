"""The `ratecard` command."""

import sys
from errno import ENOSPC
from importlib import import_module
from importlib.util import find_spec
from io import TextIOWrapper
from pkgutil import iter_modules

import typer


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Dated, sourced prices for LLM APIs.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for package in filter(find_spec, ("ratecard", "ratecard_pipeline")):
        commands = import_module(f"{package}.cli.commands")
        for module in iter_modules(commands.__path__):
            app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a model's name on an ASCII terminal
    try:
        make_app()()
    except OSError as error:
        if error.errno != ENOSPC:
            raise
        sys.stdout = None  # or Python would try to flush it again
        sys.exit(f"error: cannot write: {error.strerror}")
