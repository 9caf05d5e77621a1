"""JSON Lines, or one JSON list: an object per row, whose keys name the columns."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

from robustpref.core.errors import InputError
from robustpref.readers.formats import batches as limits
from robustpref.readers.formats.batches import Source, of_tables, refuse_size
from robustpref.readers.formats.frames import table_of
from robustpref.readers.table import Table

# Comments or a Markdown fence above it are refused as JSON, and not read as a table's title.
START = re.compile(r'\s*((#|//|```).*\n\s*)*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')


def open_json(source: Source, text: Callable[[], Any], one_list: bool) -> Source:
    def batches(omitted: Collection[str]) -> Iterator[Table]:
        with text() as lines:
            if one_list:
                refuse_size(source.n_bytes, how="as one JSON list, ")
                yield _table(dict(enumerate(_parsed(1, lines.read()), 1)), "entry", omitted)
                return
            done = 0
            while part := lines.readlines(limits.BATCH_BYTES):
                numbered = ((n, line) for n, line in enumerate(part, done + 1) if line.strip())
                yield _table({n: _parsed(n, line) for n, line in numbered}, "line", omitted)
                done += len(part)

    return replace(of_tables(batches, source.n_bytes, source.n_rows, -1), notes=source.notes)


def _table(records: dict[int, Any], unit: str, omitted: Collection[str]) -> Table:
    import pandas as pd

    if odd := [number for number, record in records.items() if not isinstance(record, dict)]:
        raise InputError(f"{unit} {odd[0]} is not a JSON object")
    refuse_size(n_cells=len(records) * len(set().union(*records.values())))
    return table_of(pd.DataFrame([*records.values()], dtype=object), [*records], omitted)


def _parsed(number: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = number + text.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise InputError(f"line {line} is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"line {number} has JSON that is too deep or too long") from None
