"""JSON Lines, or one JSON list: an object per row, whose keys name the columns."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from robustpref.core.errors import InputError
from robustpref.readers.formats.frames import frame_columns
from robustpref.readers.formats.grid import Row, refuse_unpacked

Record = tuple[int, dict[str, Any]]  # With the number of its line.

# Comments or a Markdown fence above it are refused as JSON, and not read as a table's title.
_START = re.compile(r'\s*((#|//|```).*\n\s*)*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def is_one_list(text: str) -> bool:
    return is_json(text) and text.lstrip().startswith("[")


def json_rows(text: str) -> list[Row]:
    if is_one_list(text):
        found = [_checked(*each, "entry") for each in enumerate(_parsed(1, text), 1)]
    else:
        found = list(records(text.split("\n")))
    refuse_unpacked(n_cells=len(found) * len({key for _, record in found for key in record}))
    names, columns = zip(*json_columns([record for _, record in found]), strict=True)
    rows = zip(found, zip(*columns, strict=True), strict=True)
    return [(-1, list(names)), *((row, list(cells)) for (row, _), cells in rows if any(cells))]


def records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield _checked(number, _parsed(number, line), "line")


def json_columns(found: Any) -> list[tuple[str, list[str]]]:
    """From a list of records, or each key's values."""
    import pandas as pd

    return frame_columns(pd.DataFrame(found, dtype=object))


def _parsed(number: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = number + text.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise InputError(f"line {line} is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"line {number} has JSON that is too deep or too long") from None


def _checked(number: int, value: Any, unit: str) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{unit} {number} is not a JSON object")
    return number, value
