"""A source as a table, once its layout says where the header is. That may have two or three rows,
as survey tools export it: codes, questions, and import ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest

import numpy as np

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.readers.cells import SUMS, is_number
from robustpref.readers.formats.batches import Source, Wanted, gathered
from robustpref.readers.roles import DELIMITERS, FileLayout
from robustpref.readers.table import NOTHING, Table, miscounted

MOST_HEADER_ROWS = 3
_MOST_ABOVE = 100  # Rows of a title and a header.
IMPORT_ID = re.compile(r"""\{["']ImportId""", re.IGNORECASE)
_CODE = re.compile(r"(q|qid|v|var)\d+([_.#]\w+)*", re.IGNORECASE)
_MEANS = ("average", "mean", "median")  # In the first column. Elsewhere they may be a level.


def read_table(source: Source, layout: FileLayout, most_rows: int, wanted: Wanted = None) -> Table:
    delimiter = DELIMITERS[layout.delimiter] if source.text and layout.delimiter else ""
    grid = gathered(source, delimiter, most_rows + _MOST_ABOVE, wanted)
    top, start = np.searchsorted(grid.rows, [layout.header_row or 0, layout.start_row or 0])
    if start == len(grid):
        raise InputError(f"{NOTHING}: no row follows the header")
    above = [grid.row(place) for place in range(min(start, _MOST_ABOVE))]
    above = [grid.header, *grid.above, *above] if source.named else above
    table = replace(grid, unit=layout.unit if delimiter else grid.unit, above=above)
    table = replace(table, delimiter=delimiter, decimal=grid.decimal or layout.decimal)
    table = replace(table.take(np.arange(len(grid)) >= start), notes=source.notes)
    if layout.has_header:
        heads = above[top:][:MOST_HEADER_ROWS]
        table = _named(table, [row for row in heads if not is_type_row(row)] or heads, layout)
    else:
        table = replace(table, header=[str(k + 1) for k in range(len(table.header))])
    if len(table) > most_rows:
        raise InputError(f"it is past the limit of {most_rows:,} rows")
    _refuse_totals(table, layout.vouched)
    filled = [place for place, column in enumerate(table.columns) if column.filled.any()]
    kept = [*range(filled[-1] + 1)]
    if layout.has_header:  # A column with neither a name nor a cell is dropped.
        kept = sorted({*filled, *(place for place, name in enumerate(table.header) if name)})
    return replace(
        table,
        header=[table.header[place] or f"(column {place + 1})" for place in kept],
        columns=[table.columns[place] for place in kept],
        sizes=None if table.sizes is None else np.searchsorted(kept, table.sizes),
        places=kept,
    )


def is_type_row(cells: Sequence[str]) -> bool:
    """KEBI's files have one under the header."""
    return any(cells) and set(map(fold, filter(None, cells))) <= {"double", "numeric"}


def _named(table: Table, heads: list[list[str]], layout: FileLayout) -> Table:
    names, titles = merge_header(heads, layout.names_given)
    width = max((place for place, name in enumerate(names, 1) if name), default=0)
    for column in table.columns[len(names) :]:
        if column.filled.any() and table.sizes is not None:
            raise miscounted(table.at(place := column.filled.argmax()), table.sizes[place], width)
    notes = [f"The header has {len(heads)} rows."] if len(heads) > 1 else []
    again = np.any([_repeats(table, cells[:width]) for cells in heads], axis=0)
    if again.any():
        notes.append(f"Left out, since they repeat the header: {table.named(again)}.")
    return replace(table.take(~again), header=names, titles=titles, notes=(*table.notes, *notes))


def _repeats(table: Table, head: list[str]) -> Bools:
    """Files that were joined end to end repeat their header. But one may look like a ranking."""
    whole = [(name, table.columns[k]) for k, name in enumerate(head) if k not in table.given_up]
    alike, names = np.ones(len(table), bool), set(map(fold, filter(None, head)))
    for _, column in whole:
        if not (alike := alike & column.among(head)).any():
            return alike
    if all(any((column.among([name]) & ~alike).any() for _, column in whole) for name in names):
        return np.zeros(len(table), bool)
    again = np.all([column.among([name]) for name, column in whole], axis=0)
    for place in np.flatnonzero(alike & ~again)[:100]:
        cells = [fold(cell) for cell in table.row(place) if cell]
        if len({*cells}) == len(cells) > 1 and not all(map(is_number, names)):
            raise InputError(
                f"{table.at(place)} repeats the header in another order. Put the columns below it "
                "in the order of those above, and delete it"
            )
    return again


def _refuse_totals(table: Table, meant: Collection[str]) -> None:
    """In the last row, or in a first column of labels. Such a word that comes again is a value."""
    first, (start, *rest) = table.columns[0], table.row(-1)
    words = [cell for cell in rest if fold(cell) in SUMS]
    words += [start] if fold(start) in SUMS + _MEANS else []
    if first.has_few_values and len(first) > 2 * len(first.texts):
        words += [cell for cell in first.values if fold(cell) in SUMS]
    for word in (word for word in words if fold(word) not in meant):
        if (rows := np.any([column.among([word]) for column in table.columns], axis=0)).sum() == 1:
            where = table.at(rows.argmax())
            raise InputError(f"{where} reads {word!r}, so it is no judgement. Delete it")


def merge_header(
    rows: Sequence[list[str]], wanted: Collection[str]
) -> tuple[list[str], dict[str, str]]:
    """Each column's name, and by name its longer title. A column that the user has named in any of
    these ways goes by that name."""
    top, *lower = [cells for cells in rows if not any(map(IMPORT_ID.match, cells))] or rows
    # pandas gives such a name to a column whose first row is blank.
    top = ["" if lower and re.fullmatch(r"Unnamed: \d+", name) else name for name in top]
    names, titles = list(top), list(top)
    for cells in lower:
        names, titles = _with_row_below(names, titles, cells)
    names += [""] * (len(titles) - len(names))
    short = [label for _, label in questions(titles)]
    once = {name for name, count in Counter(short).items() if count == 1}
    absent = set(map(fold, wanted))
    for place, label in enumerate(short):
        replaceable = _CODE.fullmatch(names[place]) or names[place] in ("", titles[place])
        if len(rows) > 1 and label in once and replaceable:
            names[place] = label
        names[place] = names[place] or titles[place]
    absent -= set(map(fold, names))
    for place, known_as in enumerate(zip_longest(*rows, titles, short, fillvalue="")):
        if asked := [name for name in known_as if name and fold(name) in absent]:
            names[place] = asked[0]
    return names, {name: title for name, title in zip(names, titles, strict=True) if len(rows) > 1}


def questions(titles: Sequence[str]) -> list[tuple[str, str]]:
    """Each title's question and label, as in `Order them - tea` or `Order them [tea]`. Unless two
    share a question, the whole title is the label."""
    parts, sharing = list(map(title_parts, titles)), defaultdict[str, list[list[str]]](list)
    for own in (own for own in parts if len(own) > 1):
        sharing[own[0]].append(own[:-1])
    common = {
        first: len(list(takewhile(lambda each: len(set(each)) == 1, zip(*group, strict=False))))
        for first, group in sharing.items()
        if len(group) > 1
    }
    cuts = [common.get(own[0], 0) if len(own) > 1 else 0 for own in parts]
    return [
        (" - ".join(own[:cut]), " - ".join(own[cut:])) if cut else ("", title)
        for title, own, cut in zip(titles, parts, cuts, strict=True)
    ]


def title_parts(title: str) -> list[str]:
    if bracketed := re.fullmatch(r"(.*\S)?\s*\[([^\[\]]+)\]", title, re.DOTALL):
        return [bracketed[1] or "", bracketed[2].strip()]
    return re.split(r"\s[-–]\s" if re.search(r"\s[-–]\s", title) else r":\s(?!.*:\s)", title)


def _with_row_below(
    names: list[str], titles: list[str], cells: list[str]
) -> tuple[list[str], list[str]]:
    """A text that spans several columns is their question. It stands in the first, or in each."""
    width = max(len(names), len(cells))
    names, titles, cells = ([*row, *[""] * (width - len(row))] for row in (names, titles, cells))
    for place in range(1, width):
        if not titles[place] and cells[place] and cells[place - 1]:
            titles[place] = titles[place - 1]
    spans = Counter(titles)
    for place, (above, cell) in enumerate(zip(titles, cells, strict=True)):
        if cell and cell != above:
            spanned = above and spans[above] > 1
            titles[place] = f"{above} - {cell}" if spanned else cell
            names[place] = "" if spanned else names[place]
    return names, titles
