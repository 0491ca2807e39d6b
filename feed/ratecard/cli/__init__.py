"""The `ratecard` command."""

from importlib import import_module
from pkgutil import iter_modules

import typer

from ratecard.cli import commands


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Dated, sourced prices for LLM APIs.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    make_app()()
