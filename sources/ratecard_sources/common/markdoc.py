"""Google's Markdoc tabs and tables, restated as the headings and pipe tables they replaced."""

import re

_FOOTNOTE_MARK = re.compile(r"\{% sup %\}[^{]*\{% /sup %\}")
_TABLE = re.compile(r"\{% table\b[^%]*%\}([^{]*(?:\{(?!% /?table\b)[^{]*)*)\{% /table %\}")
_ROW_END = re.compile(r"^ *---+ *$", re.MULTILINE)
_CELL_START = re.compile(r"^ *\*(?: |$)", re.MULTILINE)
_TAB = re.compile(r'\{% tab title="([^"\n]*)"[^%]*%\}')
_TAG = re.compile(r"\{%[^{}]*%\}")


def as_markdown(page: str) -> str:
    page = _TABLE.sub(_pipe_table, _FOOTNOTE_MARK.sub("", page))
    page = _TAB.sub(r"\n### \1\n", page)
    page = page.replace("{% table", "<table> {%")  # one that did not end stays in sight
    # A table that follows a tab has no known tier.
    return _TAG.sub("", page.replace("{% /tab %}", "\n### Outside the tabs\n"))


def _pipe_table(table: re.Match[str]) -> str:
    rows = [cells for row in _ROW_END.split(table[1]) if (cells := _CELL_START.split(row)[1:])]
    if not rows:
        return ""
    rows.insert(1, ["---"] * len(rows[0]))
    lines = (" | ".join(" ".join(c.replace("|", r"\|").split()) for c in row) for row in rows)
    return "\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"
