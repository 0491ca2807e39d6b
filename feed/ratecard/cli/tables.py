"""Aligned columns that never wrap or cut a figure."""

from collections.abc import Callable, Container, Iterable, Sequence
from decimal import Decimal

from rich.cells import cell_len

from ratecard.cli.console import out
from ratecard.model.money import plain
from ratecard.text import printable


def amount_format(amounts: Iterable[Decimal | None]) -> Callable[[Decimal | None], str]:
    """Give a format with the decimals of the longest amount, so that none is rounded."""
    places = max([2, *(len(plain(one).partition(".")[2]) for one in amounts if one)])
    return lambda amount: "-" if amount is None else f"{amount:,.{places}f}"


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Container[int]
) -> None:
    """`right` holds the columns to align right. Rich's Table takes seconds for the whole feed."""
    lines = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def aligned(line: list[str]) -> str:
        pads = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        cells = enumerate(zip(line, pads, strict=True))
        return "  ".join(pad + c if at in right else c + pad for at, (c, pad) in cells).rstrip()

    out.print(aligned(lines[0]), style="bold")
    out.file.writelines(f"{aligned(line)}\n" for line in lines[1:])


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        out.print(printable(f"note: {note}"))
