"""A format gives its table in batches, which are joined here within the limits on a file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import StringIO, TextIOBase
from math import inf
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute

from robustpref.core.errors import InputError
from robustpref.readers.cells import SUMS
from robustpref.readers.table import NOTHING, TEXT, Column, Table, are_few

Row = tuple[int, list[str]]  # With the number that a spreadsheet shows.
Wanted = Collection[int] | None  # The places of the columns that must be kept, or else all.

MAX_BYTES = 50 * 2**20  # Also after unzipping.
MAX_CELLS = 20_000_000
MAX_COLUMNS = 20_000
BATCH_BYTES = 2**22
ROWS = pa.large_list(TEXT)
_SUMS = pa.array([f(word) for word in SUMS for f in (str, str.upper, str.title, str.capitalize)])


class Limits(NamedTuple):
    """Past these, a text file is not even measured to its end."""

    n_bytes: int = 0  # Or else MAX_BYTES.
    n_lines: float = inf


USUAL = Limits()


@dataclass(frozen=True)
class Source:
    """An opened file or frame. Only text heeds the delimiter that its functions are given."""

    rows: Callable[[str], Iterator[Row]]  # Those that hold anything, to find the header among.
    batches: Callable[[str, Collection[str]], Iterable[Table]]  # It may omit the columns named.
    n_bytes: int = 0
    n_rows: int = 0  # At most, as far as that is known without parsing.
    named: bool = False  # The format itself names the columns, and its first row has the names.
    text: Callable[[], TextIOBase] | None = None
    notes: tuple[str, ...] = ()

    def start(self, size: int = -1) -> str:
        """Of a text file."""
        with self.text() if self.text else StringIO() as lines:
            return lines.read(size)


def refuse_size(n_bytes: int = 0, n_cells: int = 0, most: int = 0, how: str = "") -> None:
    if n_bytes > (most := most or MAX_BYTES):
        size = f"{most >> 30} GB" if most >> 30 else f"{most >> 20} MB"
        raise InputError(f"{how}it is past the limit of {size}")
    if n_cells > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_CELLS:,} cells")


def batch_of(rows: pa.Array, numbers: Any, omitted: Collection[str] = ()) -> Table:
    """From rows of any lengths. Its columns are named 1, 2 and so on."""
    starts, columns = rows.offsets.to_numpy(), []
    sizes = np.diff(starts).astype(np.int32)
    if sizes.max() > MAX_COLUMNS:
        row = numbers[sizes.argmax()]
        raise InputError(f"row {row} is past the limit of {MAX_COLUMNS:,} columns")
    refuse_size(n_cells=len(rows) * int(sizes.max()))
    header = [str(place + 1) for place in range(sizes.max())]
    for place, name in enumerate(header):
        cells = rows.values.take(pa.array(starts[:-1] + place, mask=sizes <= place)).fill_null("")
        # A column that is given up may still mark a row of totals.
        kept = name not in omitted or compute.any(compute.is_in(cells, _SUMS.cast(TEXT))).as_py()
        columns.append(Column.of(cells) if kept else Column.blank(len(cells)))
    return Table(header, columns, np.asarray(numbers), sizes)


def of_rows(rows: Sequence[Row]) -> list[Table]:
    if not rows:
        return []
    return [batch_of(pa.array([cells for _, cells in rows], ROWS), [number for number, _ in rows])]


def of_tables(
    batches: Callable[[Collection[str]], Iterable[Table]], n_bytes: int, n_rows: int, top: int
) -> Source:
    """For a format that names its columns, in the row with the number `top`."""

    def rows(_: str) -> Iterator[Row]:
        for done, batch in enumerate(batches(())):
            if not done:
                yield top, batch.header
            for place, number in enumerate(batch.rows.tolist()):
                if any(cells := batch.row(place)):
                    yield number, cells

    return Source(rows, lambda _, omitted: batches(omitted), n_bytes, n_rows, named=True)


def gathered(source: Source, delimiter: str, most_rows: int, wanted: Wanted = None) -> Table:
    """The rows that hold anything. If only some columns are wanted, any other is given up once it
    has many values."""
    parts = defaultdict[tuple[str, int], dict[int, Column]](dict)  # By name, and then by batch.
    seen, omitted, batches, size = dict[str, pa.Array](), set[str](), list[Table](), 0
    for batch in source.batches(delimiter, omitted):
        if not (kept := np.any([column.filled for column in batch.columns], axis=0)).any():
            continue
        batch, repeats = batch.take(kept), Counter[str]()
        for name, column in zip(batch.header, batch.columns, strict=True):
            parts[name, repeats[name]][len(batches)] = column
            repeats[name] += 1
        spare = [] if wanted is None else [n for k, (n, _) in enumerate(parts) if k not in wanted]
        for name in spare:
            if repeats[name] == 1 and name not in omitted:
                new = parts[name, 0][len(batches)].texts
                seen[name] = compute.unique(pa.concat_arrays([seen.get(name, new), new]))
                omitted.update([] if are_few(seen[name]) else [name])
        batches.append(replace(batch, columns=[]))
        if (size := size + len(batch)) > most_rows:
            break
        refuse_size(n_cells=size * len(parts) if wanted is None else 0)
    if not batches:
        raise InputError(f"{NOTHING}: no row follows the header")
    blanks, header = [Column.blank(len(b)) for b in batches], [name for name, _ in parts]
    sizes = [batch.sizes for batch in batches if batch.sizes is not None]
    return replace(
        batches[0],
        header=header,
        columns=[Column.joined([own.pop(*b) for b in enumerate(blanks)]) for own in parts.values()],
        rows=np.concatenate([batch.rows for batch in batches]),
        sizes=np.concatenate(sizes) if sizes else None,
        given_up={place for place, name in enumerate(header) if name in omitted},
    )
