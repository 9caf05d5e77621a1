"""Headers of two or three rows, as survey tools export them: codes, questions, and import ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import compress, takewhile, zip_longest

from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.readers.formats.grid import Row
from robustpref.readers.numbers import is_amount
from robustpref.readers.words import FAULTS, MISSING, is_bit, ordinal

MOST_HEADER_ROWS = 3
_SAMPLE = 2_000  # Rows.
_IMPORT_ID = re.compile(r"""\{["']ImportId""", re.IGNORECASE)
_CODE = re.compile(r"(q|qid|v|var)\d+([_.#]\w+)*", re.IGNORECASE)


def count_header_rows(rows: Sequence[Row]) -> int:
    """`rows` start with the header. A further row belongs to it if it has text above numbers."""
    for depth, (_, cells) in enumerate(rows[:MOST_HEADER_ROWS], 1):
        if any(map(_IMPORT_ID.match, cells)):
            return depth
    top, *others = (cells for _, cells in rows[:_SAMPLE])
    for extra in range(min(MOST_HEADER_ROWS - 1, len(others) - 1), 0, -1):
        own, below = others[:extra], others[extra:]
        if all(_stands_apart(cells, top, below) for cells in own):
            numeric = list(map(_numeric, zip_longest(*below, fillvalue="")))
            if all(any(compress(cells, numeric)) for cells in own):
                return 1 + extra
    return 1


def refuse_second_header(rows: Sequence[Row], unit: str) -> None:
    """In a table of text alone, a row of questions would pass for a judgement."""
    top, *others = (cells for _, cells in rows[:_SAMPLE])
    if others and _stands_apart(others[0], top, others[1:]) and _all_recur(others[1:]):
        raise InputError(
            f"nothing in {unit} {rows[1][0]} appears again, so it may be part of the header. Set "
            f"start_row to {rows[2][0]} if it is, or else to {rows[1][0]}"
        )


def merge_header(
    rows: Sequence[list[str]], wanted: Collection[str]
) -> tuple[list[str], dict[str, str]]:
    """Each column's name, and by name its longer title. A column that the user has named in any of
    these ways goes by that name."""
    top, *lower = [cells for cells in rows if not any(map(_IMPORT_ID.match, cells))] or rows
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
