"""Where a table starts: its delimiter, any title, and the rows of its header."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, islice, zip_longest

from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold
from robustpref.readers.cells import FAULTS, MISSING, is_amount, is_bit, is_number, ordinal
from robustpref.readers.formats.batches import Row, Source
from robustpref.readers.guess.names import WINNER, L
from robustpref.readers.guess.sides import LABELS, RESULTS, SIDES, paired, stem_of
from robustpref.readers.header import IMPORT_ID, MOST_HEADER_ROWS, is_type_row, title_parts
from robustpref.readers.rankings.orderings import COUNTS
from robustpref.readers.roles import DELIMITERS, RankingsLayout
from robustpref.readers.table import NOTHING

Starts = dict[str, list[Row]]  # The first rows, by the delimiter's name.

HEADER_WITHIN = 30  # Rows; a title may stand above it.
_SAMPLE = 2_000  # Rows.
_LONGEST = 1_000  # Of a cell, what is looked at.
_STRING = re.compile(r"\S\s*[>≻]|\w\s*<\s*[^\W\d]")


def with_header(source: Source, given: L, names: Sequence[str]) -> L:
    """The header is the first row that has all of `names`. Without any, it may be absent."""
    tried = [given.delimiter or "comma"] if given.delimiter or not source.text else [*DELIMITERS]
    starts = {name: _head(source, name, HEADER_WITHIN, given.header_row) for name in tried}
    if not any(starts.values()):
        raise InputError(f"{NOTHING}: the file is empty")
    names = [name for name in names if not name.startswith("(column ")]
    header: bool | None = True
    if of_labels := isinstance(given, RankingsLayout):
        header, names = given.header, [] if all(map(str.isdigit, names)) else names
    first, depth = given.header_row, 1
    if given.has_header and not source.named and (names or not of_labels):
        delimiter, first, depth = _naming(starts, names, of_labels)
        first = first if given.header_row is None else given.header_row
    else:
        delimiter = _splitting(starts)
    rows, unit = _head(source, delimiter, _SAMPLE, first), given.unit if source.text else "row"
    if source.named or first is not None:
        header = given.has_header
    else:
        rows = _without_title(rows, given.start_row)
    if (start := given.start_row) is None:
        header = _is_header(rows, dict(given).get("layout"), unit) if header is None else header
        start = _below_header(rows, depth, unit) if header else rows[: 1 + source.named][-1][0]
    elif (header := rows[0][0] < start if header is None else header) and start <= rows[0][0]:
        raise InputError(f"start_row is {start}, but the header is {unit} {rows[0][0]}")
    layout = given.but(start_row=start, delimiter=delimiter if source.text else None)
    layout = layout.but(header_row=rows[0][0] if header and not source.named else None)
    return layout.but(header=header) if of_labels else layout


def is_string(cell: str) -> bool:
    """Whether it is written as `a>b`, or the wrong way round. `<NA>` and `<b>Rank</b>` are not."""
    return bool(_STRING.search(re.sub(r"</?\w+>", "", cell[: 100 * _LONGEST])))


def without_count(label: str) -> str:
    return next((found["label"] for form in COUNTS if (found := form.match(label))), label)


def _head(source: Source, delimiter: str, size: int, first: int | None) -> list[Row]:
    rows = (row for row in source.rows(DELIMITERS[delimiter]) if row[0] >= (first or -1))
    return [(number, [cell[:_LONGEST] for cell in cells]) for number, cells in islice(rows, size)]


def _naming(starts: Starts, names: Sequence[str], by_label: bool) -> tuple[str, int, int]:
    """The first row that has all the names, or else the fewest rows that have them together. Gives
    the delimiter, that row's number, and how many they are. A `*` in a name stands for anything."""
    forms = {name: re.escape(fold(name)).replace(r"\*", ".+") for name in names if "*" in name}

    def missing(rows: list[Row]) -> list[str]:
        cells = {cell for _, own in rows for cell in own}
        known = set(map(fold, cells | {title_parts(cell)[-1] for cell in cells if by_label}))
        known |= {fold(n) for n, form in forms.items() if any(re.fullmatch(form, c) for c in known)}
        return [name for name in names if fold(name) not in known]

    def misfit(window: tuple[str, list[Row]]) -> tuple[int, ...]:
        delimiter, [(number, cells), *more] = window
        size = sum(map(bool, cells))
        return len(missing(window[1])), delimiter == "space", len(more), -size, number

    windows = [
        (delimiter, rows[place : place + depth])
        for delimiter, rows in starts.items()
        for depth in range(1, MOST_HEADER_ROWS + 1)
        for place in range(len(rows) - depth + 1)
        if delimiter != "space" or len(starts) == 1 or _are_even(rows[place:])
    ]
    delimiter, rows = min(windows, key=misfit)
    if absent := missing(rows):
        raise InputError(f"no column is named {absent[0]!r}; {suggestion(absent[0], rows[0][1])}")
    return delimiter, rows[0][0], len(rows)


def _splitting(starts: Starts) -> str:
    """The delimiter that splits most rows. On a draw, commas are decimal or within names. Spaces
    part cells only if they alone give each row as many, among them a number."""

    def merit(name: str) -> tuple[int, bool]:
        split = sum(len(cells) > 1 for _, cells in starts[name])
        return split, name != "comma" if split else name == "comma"

    best = max([name for name in starts if name != "space"] or starts, key=merit)
    widths, spaced = {len(cells) for _, cells in starts[best]}, starts.get("space", [])
    if not _are_even(spaced) or not (widths == {1} or (best == "tab" and len(widths) > 1)):
        return best
    plain = all(any(map(is_number, c)) and not _is_ranking(" ".join(c)) for _, c in spaced[1:])
    return "space" if plain and len(spaced[0][1]) > max(widths) else best


def _are_even(rows: Sequence[Row]) -> bool:
    return len({len(cells) for _, cells in rows}) == 1 < len(rows)


def _below_header(rows: Sequence[Row], least: int, unit: str) -> int:
    """In a table of text alone, a row of questions would pass for a judgement."""
    top, *others = (cells for _, cells in rows)
    depth = 2 if others and is_type_row(others[0]) else max(least, _count_header_rows(rows))
    if depth == 1 and _all_recur(others[1:]) and _stands_apart(others[0], top, others[1:]):
        raise InputError(
            f"nothing in {unit} {rows[1][0]} appears again, so it may be part of the header. Set "
            f"start_row to {rows[2][0]} if it is, or else to {rows[1][0]}"
        )
    return rows[depth - 1][0] + 1


def _count_header_rows(rows: Sequence[Row]) -> int:
    """`rows` start with the header. A further row belongs to it if it has text above numbers."""
    for depth, (_, cells) in enumerate(rows[:MOST_HEADER_ROWS], 1):
        if any(map(IMPORT_ID.match, cells)):
            return depth
    top, *others = (cells for _, cells in rows)
    for extra in range(min(MOST_HEADER_ROWS - 1, len(others) - 1), 0, -1):
        own, below = others[:extra], others[extra:]
        if all(_stands_apart(cells, top, below) for cells in own):
            numeric = list(map(_numeric, zip_longest(*below, fillvalue="")))
            if all(any(compress(cells, numeric)) for cells in own):
                return 1 + extra
    return 1


def _stands_apart(cells: list[str], top: list[str], below: list[list[str]]) -> bool:
    """It is all text, and has no word of a cell or of a list in common with the rows below."""
    own = [cell for cell, above in zip_longest(cells, top) if cell and cell != above]
    if len(set(own)) < 2 or any(_is_value(c) or c in FAULTS or fold(c) in MISSING for c in own):
        return False
    return _parts(own).isdisjoint(_parts({cell for row in below for cell in row}))


def _all_recur(rows: list[list[str]]) -> bool:
    parts = list(map(_parts, rows))
    counts = Counter(part for own in parts for part in own)
    return len(rows) > 3 and all(any(counts[part] > 1 for part in own) for own in parts)


def _parts(cells: Collection[str]) -> set[str]:
    return {fold(part) for cell in cells for part in re.split(r"[,;|+>≻={}\[\]]", cell)} - {""}


def _numeric(column: Sequence[str]) -> bool:
    filled = list(filter(None, column))
    return 2 * sum(map(_is_value, filled)) > len(filled)


def _is_value(cell: str) -> bool:
    return is_amount(cell) or is_bit(cell) or ordinal(cell) is not None


def _is_ranking(cell: str) -> bool:
    return is_string(cell) or bool(re.match(r"[0-9]{1,12}\s*:\s", cell))


def _words(rows: Sequence[Row]) -> set[str]:
    cells = {cell for _, row in rows for cell in row}
    parts = {part.strip() for cell in cells for part in re.split("[>≻=;|]", cell)}
    return {fold(word) for part in parts for word in (part, without_count(part))} - {""}


def _without_title(rows: list[Row], start_row: int | None) -> list[Row]:
    """A title is text that is neither a ranking nor a label. It has one cell, or else ends short
    of the table, and the row below has something under each of its cells."""
    later = _words(rows[HEADER_WITHIN:])
    for start, (number, cells) in enumerate(rows[:-1][:HEADER_WITHIN]):
        filled = [place for place, cell in enumerate(cells) if cell]
        below = next((row for _, row in rows[start + 1 :] if sum(map(bool, row)) > 1), [])
        covered = all(any(below[place : place + 1]) for place in filled)
        wider = any(any(row[filled[-1] + 1 :]) for _, row in rows[start + 1 : HEADER_WITHIN])
        narrow = len(filled) == 1 or (covered and wider)
        narrow |= len(filled) > 1 and all(len(row) == 1 for _, row in rows[start + 1 :])
        if not narrow or is_number(cells[filled[0]]) or any(map(_is_ranking, cells)):
            return rows[start:]
        shared = _words(rows[start : start + 1]) & (later | _words(rows[start + 1 : HEADER_WITHIN]))
        if shared or (start_row is not None and number >= start_row):
            return rows[start:]
    return rows[-1:] if len(rows) <= HEADER_WITHIN else rows


def _is_header(rows: list[Row], layout: str | None, unit: str) -> bool:
    number, cells = rows[0]
    cells = [cell for cell in cells if cell and fold(cell) not in MISSING]
    numbers = [cell for cell in cells if is_number(cell)]
    counts_up = len(numbers) > 1 and numbers == [str(k + 1) for k in range(len(numbers))]
    if any(map(_is_ranking, cells)) or (numbers == cells and not counts_up):
        return False
    # Files that were joined end to end repeat their header now and then.
    others = [row for row in rows[1:] if row[1] != rows[0][1]]
    others = others if others[:1] == rows[1:2] and 4 * len(others) > 3 * len(rows) else rows[1:]
    if not numbers and _count_header_rows(rows) > 1:
        return True
    if _names_its_rows(rows) or _names_two_sides(rows[0][1], rows):
        return True
    if layout in ("ranks", "pairs", "votes", "scores", "matrix"):
        if not numbers:
            return layout != "ranks" or not all(map(ordinal, cells))
    elif not _words(rows[:1]) & _words(others) or _names_a_winner(cells, rows[1:]):
        if (counts_up or not numbers) and len(rows) > 1:
            return True
    elif not counts_up or layout is None:
        return False
    raise InputError(f"{unit} {number} could be a header or a ranking; set header to yes or no")


def _names_two_sides(cells: list[str], rows: list[Row]) -> bool:
    """As left and right do, if neither is ever a label. `a` and `b` are too likely to be."""
    names, others = set(map(fold, cells)), [row for _, row in rows if {*row} != {*cells}]
    for pair in paired([cell for cell in cells if len(cell) > 1], SIDES + RESULTS):
        places = [cells.index(name) for name in pair]
        below = {fold(cell) for row in others for k in places for cell in row[k : k + 1]}
        if stem_of(pair) <= LABELS and below and below.isdisjoint(names):
            return True
    return False


def _names_a_winner(cells: list[str], rows: list[Row]) -> bool:
    """A column of winners repeats the names of the two sides' columns."""
    return any(WINNER.match(fold(cell)) for cell in {*cells}.difference(*(row for _, row in rows)))


def _names_its_rows(rows: list[Row]) -> bool:
    """As the header of a matrix does."""
    labels = {fold(cells[0]) for _, cells in rows[1:]}
    alike = len(labels) > 1 and labels == set(map(fold, rows[0][1][1:]))
    return alike and any(map(is_number, rows[1][1]))
