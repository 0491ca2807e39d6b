"""Printing for every command. Markup is off, so that text from a source or user stays text."""

import json
from collections.abc import Sequence
from typing import Any, NoReturn

import typer
from rich.console import Console

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=2))


def print_section(title: str, lines: Sequence[str], limit: int | None = None) -> None:
    if lines:
        out.print(f"\n{title}", style="bold")
    for line in lines[:limit]:
        out.print(f"  {line}")
    if limit and len(lines) > limit:
        out.print(f"  and {len(lines) - limit:,} more (--verbose lists them)")


def fail(message: object, code: int = 1) -> NoReturn:
    err.print(f"error: {message}", style="red")
    raise typer.Exit(code)
