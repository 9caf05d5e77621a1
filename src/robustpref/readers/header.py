"""A source as a table, once its layout says where the header is. That may have two or three rows,
as survey tools export it: codes, questions, and import ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.names import fold, some
from robustpref.readers.formats.batches import Source, gathered
from robustpref.readers.roles import DELIMITERS, FileLayout
from robustpref.readers.table import NOTHING, Table

MOST_HEADER_ROWS = 3
HEADER_WITHIN = 30  # Rows; a title may stand above it.
IMPORT_ID = re.compile(r"""\{["']ImportId""", re.IGNORECASE)
_CODE = re.compile(r"(q|qid|v|var)\d+([_.#]\w+)*", re.IGNORECASE)
_SUMS = ("total", "totals", "total:", "grand total", "sum")
_MEANS = ("average", "mean", "median")  # In the first column. Elsewhere they may be a level.


def read_table(
    source: Source,
    layout: FileLayout,
    most_rows: int,
    wanted: Collection[int] | None = None,
    unit: str = "row",
) -> tuple[Table, dict[str, int], set[str]]:
    """Also each column's place in the file, and those that were given up for not being `wanted`."""
    delimiter = DELIMITERS[layout.delimiter] if source.text and layout.delimiter else ""
    grid, given_up = gathered(
        source, delimiter, most_rows + HEADER_WITHIN + MOST_HEADER_ROWS, wanted
    )
    if (start := int(np.searchsorted(grid.rows, layout.start_row or 0))) == len(grid):
        raise InputError(f"{NOTHING}: no row follows the header")
    above = [grid.row(place) for place in range(min(start, HEADER_WITHIN + MOST_HEADER_ROWS))]
    top = int(np.searchsorted(grid.rows, layout.header_row or 0))
    heads = [grid.header, *grid.above, *above] if source.named else above[top:]
    if grid.sizes is not None and not source.named:
        heads = [cells[:size] for cells, size in zip(heads, grid.sizes[top:], strict=False)]
    names, titles, notes = (
        [str(place + 1) for place in range(len(grid.header))],
        dict[str, str](),
        [],
    )
    if has_header := getattr(layout, "header", None) is not False:
        heads = [cells for cells in heads[:MOST_HEADER_ROWS] if not is_type_row(cells)] or heads
        names, titles = merge_header(heads, layout.names_given)
        if len(heads) > 1 + len(grid.above):
            notes.append(f"The header ends in {unit} {grid.rows[start - 1]}.")
    body = replace(grid, unit=unit if delimiter else grid.unit).take(np.arange(len(grid)) >= start)
    width = max((place for place, name in enumerate(names, 1) if name), default=0)
    for column in body.columns[len(names) :]:
        if column.filled.any() and body.sizes is not None:
            place = column.filled.argmax()
            raise InputError(
                f"{body.at(place)} has {body.sizes[place]} cells, where {width} are expected"
            )
    if has_header:
        whole = [place for place in range(width) if place not in given_up]
        body, repeats = _without_headers(body, heads, whole)
        notes += repeats
    if len(body) > most_rows:
        raise InputError(f"it is past the limit of {most_rows:,} rows")
    kept = {
        place: name or f"(column {place + 1})"
        for place, (name, column) in enumerate(zip(names, body.columns, strict=False))
        if (name and has_header)
        or any(own.filled.any() for own in body.columns[place : place + 1 if has_header else None])
    }
    table = replace(
        body,
        header=[*kept.values()],
        columns=[body.columns[place] for place in kept],
        sizes=None if body.sizes is None else np.searchsorted([*kept], body.sizes),
        delimiter=delimiter,
        decimal=grid.decimal or layout.decimal,
        above=[*([grid.header, *grid.above] if source.named else []), *above],
        titles=titles,
        notes=(*source.notes, *notes),
    )
    _refuse_totals(table, getattr(layout, "labels", None) or ())
    return (
        table,
        {name: place for place, name in kept.items()},
        {kept[p] for p in given_up & kept.keys()},
    )


def is_type_row(cells: Sequence[str]) -> bool:
    """KEBI's files have one under the header."""
    return any(cells) and set(map(fold, filter(None, cells))) <= {"double", "numeric"}


def _without_headers(
    body: Table, heads: list[list[str]], places: list[int]
) -> tuple[Table, list[str]]:
    """Files that were joined end to end repeat their header. But a header may look like a ranking."""
    columns, dropped = [body.columns[place] for place in places], np.zeros(len(body), bool)
    for cells in heads:
        own = [cells[place] if place < len(cells) else "" for place in places]
        alike = np.ones(len(body), bool)
        for column in columns:
            if not (alike := alike & column.among(cells)).any():
                break
        if not alike.any() or all(
            any((c.among([name]) & ~alike).any() for c in columns) for name in filter(None, own)
        ):
            continue
        again = np.all([c.among([name]) for c, name in zip(columns, own, strict=True)], axis=0)
        for place in np.flatnonzero(alike & ~again & any(map(str.isalpha, "".join(own))))[:100]:
            if (
                len({*map(fold, row := body.row(place))} - {""})
                == sum(map(bool, row))
                >= len({*own} - {""})
                > 1
            ):
                raise InputError(
                    f"{body.at(place)} repeats the header in another order. Put the columns below "
                    "it in the order of those above, and delete it"
                )
        dropped |= again
    if not dropped.any():
        return body, []
    rows = some(body.rows[dropped].tolist())
    return body.take(~dropped), [f"Left out, since they repeat the header: {body.unit}s {rows}."]


def _refuse_totals(table: Table, meant: Collection[str]) -> None:
    """In the last row, or in the first column. Such a word that comes again is a value."""
    suspects = [
        (len(table) - 1, cell)
        for k, cell in enumerate(table.row(-1))
        if fold(cell) in (_SUMS if k else _SUMS + _MEANS)
    ]
    if (first := table.columns[0]).has_few_values and len(table) > 2 * len(first.texts):
        suspects += [(place, first[place]) for place in np.flatnonzero(first.among(_SUMS))[:1]]
    for place, word in suspects:
        rows = np.any([column.among([word]) for column in table.columns], axis=0)
        if rows.sum() == 1 and fold(word) not in map(fold, meant):
            raise InputError(f"{table.at(place)} reads {word!r}, so it is no judgement. Delete it")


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
