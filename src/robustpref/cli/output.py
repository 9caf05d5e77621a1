"""What the commands print."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from unicodedata import combining, east_asian_width

from robustpref.core.names import printable

COLUMNS = 100


def emit(as_json: bool, result: object, lines: Iterable[str]) -> None:
    print(json.dumps(result, allow_nan=False) if as_json else "\n".join(map(printable, lines)))


def width(text: str) -> int:
    """In a terminal's columns."""
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def fitted(text: str, columns: int) -> str:
    """Padded to that width, or cut in the middle, since names often differ only at their ends."""
    text = whole = printable(text)
    for kept in range(min(len(whole), columns) - 1, -1, -1):
        if width(text) > columns:
            text = f"{whole[: kept - kept // 2]}…{whole[len(whole) - kept // 2 :]}"
    return text + " " * (columns - width(text))


def wrapped(texts: Iterable[str]) -> Iterator[str]:
    for text in map(printable, texts):
        for room in range(COLUMNS, 0, -2):  # Wide letters take two columns.
            lines = textwrap.wrap(text, room, break_on_hyphens=False) or [""]
            if max(map(width, lines)) <= COLUMNS:
                yield from lines
                break


def aligned(cells: list[tuple[str, str, str]]) -> Iterator[str]:
    """Rows of a name, a value and a remark."""
    left, right = (max((len(row[column]) for row in cells), default=0) for column in (0, 1))
    return (f"  {name:{left}}  {value:>{right}}  {span}" for name, value, span in cells)
