"""Objects as text and as HTML. All that they show passes through here, and stays text."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

from ._native import safe

MOST_ROWS = 100


@dataclass(frozen=True)
class Table:
    """Rows of text. Without a header, the first cell of each is its label."""

    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()

    def _shown(self) -> tuple[Sequence[Sequence[str]], str]:
        """The rows that are shown, and what to say of the others."""
        if not self.header or len(self.rows) <= MOST_ROWS:
            return self.rows, ""
        return self.rows[:MOST_ROWS], f"the first {MOST_ROWS} of {len(self.rows)} rows"

    def text(self) -> str:
        rows, cut = self._shown()
        cells = [[safe(cell) for cell in row] for row in (self.header, *rows) if row]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([*lines, f"({cut})"] if cut else lines)

    def html(self) -> str:
        rows, cut = self._shown()
        if self.header:
            lines = [_cells("th", self.header), *(_cells("td", row) for row in rows)]
        else:
            lines = [_cells("th", row[:1]) + _cells("td", row[1:]) for row in rows]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        caption = f"<caption>{cut}</caption>" if cut else ""
        # Without these classes, Jupyter would typeset a label such as $5 to $10 as a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore">{caption}{body}</table>'


def _cells(tag: str, texts: Sequence[str]) -> str:
    # <bdi> keeps right-to-left text from moving its neighbours.
    start = f'<{tag} style="text-align: left"><bdi>'
    return "".join(f"{start}{html.escape(safe(text))}</bdi></{tag}>" for text in texts)


class Displayed:
    """An object that a terminal and a notebook show as tables."""

    def _tables(self) -> list[Table]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(table.text() for table in self._tables())

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())
