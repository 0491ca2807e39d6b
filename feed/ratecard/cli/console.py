"""Printing for every command. Markup is off, so that text from a source or user stays text."""

import json
from typing import Any, NoReturn

import typer
from rich.console import Console

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=2))


def fail(message: object, code: int = 1) -> NoReturn:
    err.print(f"error: {message}", style="red")
    raise typer.Exit(code)
