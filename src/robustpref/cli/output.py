"""What the commands print. rich lays it out, and is imported only by a command that needs it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from robustpref.core.names import printable

COLUMNS = 100
_NARROWEST_NAME = 5


def emit(as_json: bool, result: object, lines: Iterable[str]) -> None:
    print(json.dumps(result, allow_nan=False) if as_json else "\n".join(map(printable, lines)))


def width(text: str) -> int:
    """In a terminal's columns."""
    from rich.cells import cell_len

    return cell_len(text)


def shortened(text: object, columns: int) -> str:
    """Cut in the middle, since names often differ only at their ends."""
    short = whole = printable(text)
    for kept in range(min(len(whole), columns) - 1, -1, -1):
        if width(short) > columns:
            short = f"{whole[: kept - kept // 2]}…{whole[len(whole) - kept // 2 :]}"
    return short


def wrapped(texts: Iterable[str]) -> Iterator[str]:
    from rich.text import Text

    for text in texts:
        yield from _rendered(Text(printable(text)), COLUMNS)


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], names: int, last_is_text: bool = False
) -> list[str]:
    """Figures stand to the right. The column of `names` gives way if the table is too wide."""
    widths = [max(map(width, column)) + 2 for column in zip(header, *rows, strict=True)]
    room = max(COLUMNS + widths[names] - sum(widths), _NARROWEST_NAME)
    cut = [[shortened(c, room) if k == names else c for k, c in enumerate(row)] for row in rows]
    return _grid([header, *cut], {names, len(header) - 1 if last_is_text else names})


def aligned(cells: Sequence[tuple[str, str, str]]) -> list[str]:
    """Rows of a name, a value and a remark."""
    return [f"  {line}" for line in _grid(cells, {0, 2})] if cells else []


def _grid(rows: Sequence[Sequence[str]], left: set[int]) -> list[str]:
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(justify="left" if k in left else "right") for k in range(len(rows[0])))
    grid = Table.grid(*columns, padding=(0, 2))
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))  # Users' text is no markup.
    return _rendered(grid, 10**6)


def _rendered(shown: Any, columns: int) -> list[str]:
    from rich.console import Console

    lines = Console(width=columns).render_lines(shown, pad=False)
    return ["".join(piece.text for piece in line).rstrip() for line in lines]
