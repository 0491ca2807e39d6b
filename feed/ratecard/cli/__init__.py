"""The `ratecard` command."""

from importlib import import_module

import typer

# Each module has an `app` with its commands; this is their order in `--help`.
_MODULES: tuple[str, ...] = ()


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Dated, sourced prices for LLM APIs.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in _MODULES:
        app.add_typer(import_module(f"{__name__}.{name}").app)
    return app


def main() -> None:
    make_app()()
