"""Which columns describe the alternatives when nobody has named them, and why the rest do not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from itertools import pairwise
from typing import Any

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import PEOPLE, fold, words_in
from robustpref.readers.numbers import is_amount, is_code, is_number
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.attributes import is_ticked
from robustpref.readers.subsets.bundles.lists import are_phrases, bit_strings_in, split_list
from robustpref.readers.subsets.bundles.traits import traits_among
from robustpref.readers.table import Table, is_unnamed
from robustpref.readers.words import FAULTS, REMARKS, is_bit

_MOST_CATEGORIES = 12
_SAMPLE = 5_000  # Cells that speak for a column with countless values.
_JUDGEMENTS = {"tier", "rank", "rating", "score", "grade", "winner", "choice", "chosen"}
_ABOUT_THE_ROW = {"id", "name", "label", "date", *_JUDGEMENTS, *PEOPLE, *REMARKS}
_QUALIFIERS = {"first", "last", "full", "overall", "final", "my", "your", "start", "end", "of"}
_ON_REQUEST = "; list under categories to use"


class Kind(Enum):
    """What a column holds. For one that is left out, the value is the reason."""

    BITS = "0 and 1"
    CATEGORY = "a few values"
    PHRASES = "a few values with commas"
    LISTS = "lists, beside columns of 0 and 1; name under alternative or categories to use"
    BLANK = "empty"
    NUMBERS = "numbers; list under numbers, bins or categories to use"
    COUNTER = "numbers the rows"
    CONSTANT = "the same in every row"
    GAPS = "many empty cells"
    TEXT = "many different values" + _ON_REQUEST
    ROW = "about the row, by the name" + _ON_REQUEST
    NAME = "a name for the whole alternative" + _ON_REQUEST
    JUDGEMENT = "the judgement in other words" + _ON_REQUEST
    TRAIT = "the same in all of a person's rows" + _ON_REQUEST
    UNNAMED = "no name"
    IGNORED = "under ignore"


def detect(
    table: Table, layout: SubsetsLayout, taken: Collection[str]
) -> tuple[list[str], list[str], dict[str, str]]:
    """The columns with an attribute each, any that holds whole alternatives, and the reasons for
    leaving out the others."""
    requested = set(map(fold, [*layout.requested, *table.nominal]))
    ignored, kinds = set(map(fold, layout.ignore or ())), dict[str, Kind]()
    for name, cells in zip(table.header, table.columns, strict=True):
        if fold(name) in taken:
            continue
        kind = Kind.IGNORED if fold(name) in ignored else kind_of(cells)
        if kind is Kind.BITS and is_unnamed(name):
            raise InputError(f"{name.strip('()')} holds 0 and 1, but has no name")
        if kind is not Kind.IGNORED and fold(name) in requested and kind is not Kind.BITS:
            kind = Kind.CATEGORY
        elif is_unnamed(name) and kind in (Kind.CATEGORY, Kind.PHRASES, Kind.LISTS):
            kind = Kind.UNNAMED
        elif kind in (Kind.CATEGORY, Kind.PHRASES, Kind.BLANK, Kind.NUMBERS) and _about_row(name):
            kind = Kind.ROW
        elif kind is Kind.NUMBERS and _counts_rows(cells):
            kind = Kind.COUNTER
        kinds[name] = kind if kinds.get(name) is not Kind.BITS else Kind.BITS

    def of_kind(*wanted: Kind) -> list[str]:
        return [name for name, kind in kinds.items() if kind in wanted]

    describing = Kind.BITS, Kind.CATEGORY, Kind.PHRASES, Kind.LISTS
    ticks = [name for name in of_kind(Kind.BITS, Kind.LISTS) if blank_is_a_value(table.cells(name))]
    usable = of_kind(*describing, Kind.NUMBERS, Kind.TEXT, Kind.GAPS)
    for name in traits_among(table, layout, usable, of_kind(*describing), ticks):
        if fold(name) not in map(fold, layout.requested):
            kinds[name] = Kind.TRAIT
    described = of_kind(*describing)
    for name in of_kind(Kind.CATEGORY, Kind.PHRASES):
        if fold(name) not in map(fold, layout.requested):
            kinds[name] = _by_its_cells(table, name, described, layout) or kinds[name]
    # Among columns of x and blanks, an empty one is an item that is never present.
    flags = of_kind(Kind.BITS)
    ticked = any("" in (cells := table.cells(name)) and is_ticked(cells) for name in flags)
    columns = of_kind(Kind.BITS, Kind.CATEGORY, Kind.PHRASES, *[Kind.BLANK] * ticked)
    whole = [] if flags else of_kind(Kind.LISTS)
    if columns == of_kind(Kind.PHRASES) and len(columns) == 1 and not whole:
        if not (layout.items or layout.separator):
            _refuse_phrases(table, columns[0])
        columns, whole = [], columns
    if len(whole) > 1:
        raise InputError(
            f"columns {whole[0]!r} and {whole[1]!r} both list items; set alternative, or list "
            "those whose commas are part of their values under categories"
        )
    used = {*columns, *whole}
    return columns, whole, {name: kind.value for name, kind in kinds.items() if name not in used}


def kind_of(cells: Sequence[str]) -> Kind:
    """Columns that are mostly 0 and 1 count, so that a stray cell is refused and loses no item."""
    if len(counts := Counter(cells)) > 2 * _SAMPLE:
        return kind_of(cells[:: len(cells) // _SAMPLE])
    for cell in ("", *FAULTS):
        del counts[cell]

    def most_are(test: Callable[[str], bool], share: float = 0.5) -> bool:
        return sum(count for cell, count in counts.items() if test(cell)) >= share * counts.total()

    if not counts:
        return Kind.BLANK
    if not most_are(lambda cell: not is_bit(cell)):
        # But a price may often be 0.
        usual = (cell for cell, n in counts.items() if n >= max(5, counts.total() / 20))
        others = [cell for cell in usual if is_number(cell) and not is_bit(cell)]
        return Kind.BITS if all(map(is_code, others)) else Kind.NUMBERS
    numbers = most_are(is_number)
    if not (numbers and any("," in cell or "." in cell for cell in counts)):
        digits = bit_strings_in(cells)
        if digits and max(map(len, map(digits.__getitem__, counts))) > 1:
            return Kind.LISTS
    values = len(set(map(fold, counts)))
    few = values <= min(_MOST_CATEGORIES, len(cells) / 2)
    if numbers or (most_are(is_amount) and not few):
        return Kind.NUMBERS
    lists = {cell: [cell] if is_amount(cell) else split_list(cell) for cell in counts}
    if listing := most_are(lambda cell: len(lists[cell]) > 1, 0.25):
        words = {fold(word) for parts in lists.values() for word in parts}
        mentions = sum(len(lists[cell]) * count for cell, count in counts.items())
        if not (few and are_phrases(counts)):
            return Kind.LISTS if 1.5 * len(words) <= mentions else Kind.TEXT
    if 10 * sum(map(bool, cells)) < 9 * len(cells):
        return Kind.LISTS if listing else Kind.GAPS
    if values == 1 or not few:
        return Kind.CONSTANT if values == 1 else Kind.TEXT
    return Kind.PHRASES if listing else Kind.CATEGORY


def blank_is_a_value(cells: Sequence[str]) -> bool:
    """Among ticks or lists, it is an item that is absent, or a bundle without any."""
    return (kind := kind_of(cells)) is Kind.LISTS or (kind is Kind.BITS and is_ticked(cells))


def _counts_rows(cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    return len(set(cells)) == len(cells) == max(map(int, cells)) - min(map(int, cells)) + 1


def _about_row(name: str) -> bool:
    """As `Rater name` and `Order id` are, and `Brand name` and `User interface` need not be."""
    words = [word for word in words_in(name) if word not in _QUALIFIERS and not word.isdigit()]
    if not words:
        return False
    people = words[0] in ("respondent", "participant", "rater", "judge")
    return people or set(words) <= _ABOUT_THE_ROW or words[-1] in ("id", *REMARKS)


def _by_its_cells(
    table: Table, name: str, described: Sequence[str], layout: SubsetsLayout
) -> Kind | None:
    """`Star rating` is an attribute unless it merely follows the score, and `Brand name` unless
    it settles every other attribute."""
    words, cells = set(words_in(name)), list(map(fold, table.cells(name)))
    if words.isdisjoint(_ABOUT_THE_ROW):
        return None
    if "date" in words and all(re.match(r"\d+[-/.]\d+", cell) for cell in set(cells) - {""}):
        return Kind.ROW
    others = [table.cells(other) for other in described if other != name]
    rows = {tuple(map(fold, row)) for row in set(zip(cells, *others, strict=True))}
    if words & {"name", "label", "id"} and others and len(rows) == len(set(cells)):
        return Kind.NAME
    crossed = len(rows) >= 0.9 * len({row[1:] for row in rows}) * len(set(cells))
    judged = layout.score or layout.choice or ""
    if words & _JUDGEMENTS and judged and table.has(judged) and not crossed:
        answers = table.cells(judged)
        keys: Sequence[Any] = (
            table.numbers(judged) if all(map(is_amount, set(answers))) else answers
        )
        by_value = defaultdict(set)
        for cell, key in zip(cells, keys, strict=True):
            by_value[cell].add(key)
        spans = sorted((min(own), max(own)) for own in by_value.values())
        if all(low[1] < high[0] for low, high in pairwise(spans)):
            return Kind.JUDGEMENT
    return None


def _refuse_phrases(table: Table, column: str) -> None:
    cells = table.cells(column)
    place = next(place for place, cell in enumerate(cells) if "," in cell)
    raise InputError(
        f"{table.where(column, place)}: {quoted(cells[place])} could be one value or a list of "
        "items. Name the column under categories or under alternative"
    )
