"""Which columns describe the bundles when nobody has named them, and why the rest do not."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from itertools import pairwise

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.core.errors import InputError, quoted
from robustpref.core.names import PEOPLE, QUOTED, fold, key_of, words_in
from robustpref.readers.cells import FAULTS, is_amount, is_bit, is_number
from robustpref.readers.guess.names import REMARKS, Bundled, listed, names_a_person
from robustpref.readers.guess.scores import is_code
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.attributes import columns_of, is_ticked, not_shown
from robustpref.readers.subsets.choices import OPTION_WORDS, TASK
from robustpref.readers.subsets.lists import SEPARATORS, digits_in, split_list, unbracketed
from robustpref.readers.subsets.reshape import PERSON
from robustpref.readers.table import Column, Table
from robustpref.subsets.data.limits import MAX_ITEMS

_MOST_CATEGORIES = 12
_SAMPLE = 5_000  # Cells that speak for a column with countless values.
_JUDGEMENTS = {"tier", "rank", "rating", "score", "grade", "winner", "choice", "chosen"}
_ABOUT_THE_ROW = {"id", "name", "label", "date", *_JUDGEMENTS, *PEOPLE, *REMARKS}
_QUALIFIERS = {"first", "last", "full", "overall", "final", "my", "your", "start", "end", "of"}
_ON_REQUEST = "; list under categories to use"
_BY_CHANCE = 0.001
_SLIPS = 0.01  # The share of a trait's cells that may differ from the rest of their person's.
_NUMBERING = re.compile(rf"({OPTION_WORDS})( ?(id|ij|no|nr|number))?")
_QUOTED_PART = re.compile(rf"(?:^|(?<=[,;|+\n]))\s*(?:{QUOTED})")
_LONGEST_LIST = 5_000  # Letters.


class Kind(Enum):
    """What a column holds. For one that is left out, the value is the reason."""

    BITS = "0 and 1"
    CATEGORY = "a few values"
    PHRASES = "a few values with commas"
    THINGS = "the options' names, from a long list"
    LISTS = "lists, beside columns of 0 and 1; name under alternative or categories to use"
    BLANK = "empty"
    NUMBERS = "numbers; list under numbers, bins or categories to use"
    CODED = "levels that are coded as numbers" + _ON_REQUEST
    MANY = f"more than {_MOST_CATEGORIES} values" + _ON_REQUEST
    OPTIONS = "the options' numbers"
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


_DESCRIBING = Kind.BITS, Kind.CATEGORY, Kind.PHRASES, Kind.LISTS
LIKE_ATTRIBUTES = Kind.CODED.value, Kind.MANY.value


def guess_items(table: Table, tasks: Ints | None, taken: Collection[str], guess: Bundled) -> None:
    """`taken` are the columns that have another role."""
    given = guess.layout
    if not given.sides and not any(name in table for name in given.items or ()):
        _choose(table, _kinds(table, tasks, taken, given), tasks, guess)
    columns, whole = columns_of(table, layout := guess.layout)
    if whole:
        lists = not _are_bit_strings(table.cells(whole), given.separator)
        guess.set(separator=given.separator or _separator(table, whole) if lists else None)
    asked, by_list = set(map(fold, layout.requested)), {*map(type, layout.sides)} == {tuple}
    free = {c: table.cells(v) for c, v in columns.items() if asked.isdisjoint(map(fold, [c, *v]))}
    kinds = {name: kind_of(cells) for name, cells in free.items()}
    numeric = [c for c in free if kinds[c] is not Kind.BITS and free[c].share(is_number) >= 0.5]
    numeric = [name for name in numeric if table.spelt(columns[name][0]) not in table.nominal]
    if layout.sides and not (layout.items or whole or by_list):  # By a pattern.
        for name in numeric:
            reason = _left_out(free[name], Kind.NUMBERS).value
            guess.reasons |= dict.fromkeys(map(table.spelt, columns[name]), reason)
        guess.set(items=[name for name in columns if name not in numeric] or None)
    worded = [c for c in free if c not in numeric and kinds[c] not in (Kind.BITS, Kind.BLANK)]
    guess.set(categories=[*(layout.categories or ()), *worded] or None)
    if not (whole or by_list or guess.layout.items or layout.requested):
        likely = [c for c, why in guess.reasons.items() if why in LIKE_ATTRIBUTES and c in table]
        example = f", as in --categories {listed(likely)}" if likely and not layout.sides else ""
        raise InputError(
            "no column holds 0 and 1, categories or lists of items. Name the columns under "
            f"alternative, numbers, categories or bins{example}"
        )


def _kinds(
    table: Table, tasks: Ints | None, taken: Collection[str], layout: SubsetsLayout
) -> dict[str, Kind]:
    """Of each free column: first by its own name and cells, and then beside the others."""
    asked, ignored = set(map(fold, layout.requested)), set(map(fold, layout.ignore or ()))
    kinds = {
        name: Kind.IGNORED if fold(name) in ignored else _alone(table, name, tasks, asked)
        for name in table.others(taken)
    }
    usable = _of_kind(kinds, *_DESCRIBING, Kind.NUMBERS, Kind.TEXT, Kind.GAPS)
    traits = _traits(table, layout, usable, _of_kind(kinds, *_DESCRIBING))
    kinds |= {name: Kind.TRAIT for name in traits if fold(name) not in asked}
    described = _of_kind(kinds, *_DESCRIBING)
    for name in _of_kind(kinds, Kind.CATEGORY, Kind.PHRASES):
        if fold(name) not in asked:
            kinds[name] = _by_its_cells(table, name, described, layout) or kinds[name]
    if tasks is not None and not (described or layout.items):
        kinds |= dict.fromkeys(_things(table, tasks, kinds, layout), Kind.THINGS)
    return kinds


def _alone(table: Table, name: str, tasks: Ints | None, asked: Collection[str]) -> Kind:
    kind, unnamed = kind_of(cells := table[name]), name.startswith("(column ")
    if kind is Kind.GAPS and tasks is not None and _varies(cells, tasks):
        kind = kind_of(cells.take(~not_shown(table, [name], tasks)))
    if kind is Kind.BITS and unnamed:
        raise InputError(f"{name.strip('()')} holds 0 and 1, but has no name")
    if kind is not Kind.BITS and (fold(name) in asked or name in table.nominal):
        return Kind.CATEGORY
    if unnamed and kind in _DESCRIBING:
        return Kind.UNNAMED
    if kind in (Kind.CATEGORY, Kind.PHRASES, Kind.BLANK, Kind.NUMBERS) and _about_row(name):
        return Kind.ROW
    return Kind.COUNTER if kind is Kind.NUMBERS and _counts_rows(cells) else kind


def _choose(table: Table, kinds: dict[str, Kind], tasks: Ints | None, guess: Bundled) -> None:
    """The columns of items, or the one that lists them."""
    layout, flags = guess.layout, _of_kind(kinds, Kind.BITS)
    # Among columns of x and blanks, an empty one is an item that is never present.
    ticked = any(not table[name].filled.all() and is_ticked(table[name]) for name in flags)
    wanted = [Kind.BITS, Kind.CATEGORY, Kind.PHRASES, Kind.THINGS]
    columns = _of_kind(kinds, *wanted, *([Kind.BLANK] if ticked else []))
    whole = [] if flags else _of_kind(kinds, Kind.LISTS)
    if columns == _of_kind(kinds, Kind.PHRASES) and len(columns) == 1 and not whole:
        if not (layout.items or layout.separator):
            place = (cells := table[columns[0]]).where(lambda cell: "," in cell).argmax()
            raise InputError(
                f"{table.at(place, columns[0])}: {quoted(cells[place])} could be one value or a "
                "list of items. Name the column under categories or under alternative"
            )
        columns, whole = [], columns
    if len(whole) > 1:
        raise InputError(
            f"columns {whole[0]!r} and {whole[1]!r} both list items; set alternative, or list "
            "those whose commas are part of their values under categories"
        )
    if layout.items and not whole:
        table.place(layout.items[0])  # Raises, with a suggestion.
    for name in (name for name in kinds if name not in (*columns, *whole)):
        kind = Kind.OPTIONS if tasks is not None and numbers_options(name) else kinds[name]
        may_be_levels = kind in (Kind.NUMBERS, Kind.TEXT) and not _about_row(name)
        if may_be_levels and (tasks is None or _varies(table[name], tasks)):
            kind = _left_out(table[name], kind)
        guess.reasons[name] = kind.value
    own = [c for c in columns if whole or kinds[c] is Kind.THINGS or c in table.nominal]
    own = [c for c in own if kinds[c] is not Kind.BITS and c in table.others(layout.requested)]
    guess.set(categories=[*(layout.categories or ()), *own] or None)
    guess.set(**({"alternative": whole[0]} if whole else {"items": columns or None}))


def _of_kind(kinds: dict[str, Kind], *wanted: Kind) -> list[str]:
    return [name for name, kind in kinds.items() if kind in wanted]


def kind_of(cells: Column) -> Kind:
    """Columns that are mostly 0 and 1 count, so that a stray cell is refused and loses no item."""
    if len(cells.counts) > 2 * _SAMPLE:
        return kind_of(cells.take(slice(None, None, len(cells) // _SAMPLE)))
    counts = cells.take(cells.where(lambda cell: cell and cell not in FAULTS)).counts

    def most_are(test: Callable[[str], bool], share: float = 0.5) -> bool:
        return sum(count for cell, count in counts.items() if test(cell)) >= share * counts.total()

    if not counts:
        return Kind.BLANK
    if most_are(lambda cell: len(cell) > _LONGEST_LIST):
        return Kind.TEXT
    if not most_are(lambda cell: not is_bit(cell)):
        # But a price may often be 0.
        usual = (cell for cell, n in counts.items() if n >= max(5, counts.total() / 20))
        others = [cell for cell in usual if is_number(cell) and not is_bit(cell)]
        return Kind.BITS if all(map(is_code, others)) else Kind.NUMBERS
    numbers = most_are(is_number)
    decimals = numbers and any("," in cell or "." in cell for cell in counts)
    if not decimals and _are_bit_strings(cells) and any(digits_in(cell)[1:] for cell in counts):
        return Kind.LISTS
    values = len(set(map(fold, counts)))
    few = values <= min(_MOST_CATEGORIES, len(cells) / 2)
    if numbers or (most_are(is_amount) and not few):
        return Kind.NUMBERS
    lists = {cell: [cell] if is_amount(cell) else split_list(cell) for cell in counts}
    if listing := most_are(lambda cell: len(lists[cell]) > 1, 0.25):
        words = {fold(word) for parts in lists.values() for word in parts}
        mentions = sum(len(lists[cell]) * count for cell, count in counts.items())
        if not (few and _are_phrases(counts)):
            return Kind.LISTS if 1.5 * len(words) <= mentions else Kind.TEXT
    if cells.filled.mean() < 0.9:
        return Kind.LISTS if listing else Kind.GAPS
    if values == 1 or not few:
        return Kind.CONSTANT if values == 1 else Kind.TEXT
    return Kind.PHRASES if listing else Kind.CATEGORY


def blank_is_a_value(cells: Column) -> bool:
    """Among ticks or lists, it is an item that is absent, or a bundle without any."""
    return (kind := kind_of(cells)) is Kind.LISTS or (kind is Kind.BITS and is_ticked(cells))


def numbers_options(column: str) -> bool:
    """By its name, such as `alt` or `Option id`."""
    return bool(_NUMBERING.fullmatch(" ".join(words_in(column))))


def _left_out(cells: Column, kind: Kind) -> Kind:
    """Levels come again, and their codes count up from 0 or 1, with few gaps."""
    keys = set(map(key_of, cells.values))
    if kind not in (Kind.NUMBERS, Kind.TEXT) or not 1 < len(keys) <= min(MAX_ITEMS, len(cells) / 2):
        return kind
    if kind is Kind.TEXT:
        return Kind.MANY if len(keys) > _MOST_CATEGORIES else kind
    coded = keys <= {*range(2 * len(keys))} and not keys.isdisjoint([0, 1])
    return Kind.CODED if coded else kind


def _varies(cells: Column, tasks: Ints) -> bool:
    return len(np.unique(tasks * len(cells.texts) + cells.codes)) > len(np.unique(tasks))


def _things(table: Table, tasks: Ints, kinds: dict[str, Kind], layout: SubsetsLayout) -> list[str]:
    """The options may be single things from a long list, with nothing but a name. The names then
    come again, but never within a task."""
    found = []
    for name in _of_kind(kinds, Kind.TEXT, Kind.NUMBERS, Kind.COUNTER):
        cells, is_option = table[name], fold(name) == fold(layout.option or "")
        names = kinds[name] is Kind.TEXT or (is_option and not numbers_options(name))
        apart = len(np.unique(tasks * len(cells.texts) + cells.codes)) == len(table)
        found += [name] if names and apart and (is_option or len(cells.counts) < len(table)) else []
    return found if len(found) == 1 else []


def _traits(
    table: Table, layout: SubsetsLayout, columns: Sequence[str], described: Sequence[str]
) -> list[str]:
    """Those that differ between people, and never within one. Without a column for people, a task
    at least is one person's. The `described` columns tell rated bundles apart."""
    given = set(map(fold, layout.names_given)) - set(map(fold, layout.ignore or ()))
    named = [name for name in table.header if names_a_person(name) and fold(name) not in given]
    found = [c for c in (layout.respondent, *named, PERSON, TASK, layout.group) if c in table]
    if not found or (layout.profiles and not layout.choice):
        return []
    who, constant = table[str(found[0])].lowered.codes.astype(np.int64), []
    folded = {name: Column.of(table[name].map(fold)) for name in columns}
    for name, cells in folded.items():
        stated = cells.filled | (not cells.filled.all() and blank_is_a_value(table[name]))
        slips = 0 if found[0] in (TASK, layout.group) else _SLIPS
        if len(cells.counts) > 1 and _is_personal(cells.take(stated), who[stated], slips):
            constant.append(name)
    if layout.choice:  # Then everyone has seen several bundles.
        return constant
    rated = np.unique(np.column_stack([who, *(folded[name].codes for name in described)]), axis=0)
    seen = np.bincount(rated[:, 0])
    # Where nearly everyone rated a single bundle, an attribute is constant within people too.
    if 2 * (seen > 1).sum() >= (seen > 0).sum():
        return constant
    repeats = (seen[seen > 1] - 1).sum()
    commonest = {name: max(folded[name].counts.values()) / len(who) for name in constant}
    return [name for name in constant if commonest[name] ** repeats < _BY_CHANCE]


def _is_personal(cells: Column, who: Ints, slips: float) -> bool:
    """It never varies within a person. Or else in only that share of the cells, while the other
    people differ from each other, as they would not in an item that is rare."""
    pairs, sizes = np.unique(np.column_stack([who, cells.codes]), axis=0, return_counts=True)
    usual = np.zeros(who.max(initial=0) + 1, int)
    np.maximum.at(usual, pairs[:, 0], sizes)
    steady = pairs[(np.bincount(pairs[:, 0])[pairs[:, 0]] == 1) & (sizes > 3), 1]
    n_odd = len(who) - usual.sum()
    return not n_odd or (n_odd <= slips * len(who) and len({*steady}) > 1)


def _counts_rows(cells: Column) -> bool:
    if len(cells.counts) < len(cells) or not all(c.isdecimal() and len(c) < 20 for c in cells):
        return False
    return len(cells) == max(map(int, cells)) - min(map(int, cells)) + 1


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
    if (words := set(words_in(name))).isdisjoint(_ABOUT_THE_ROW):
        return None
    if "date" in words and all(re.match(r"\d+[-/.]\d+", cell) for cell in table[name].values):
        return Kind.ROW
    cells, others = table[name].map(fold), [table[c].map(fold) for c in described if c != name]
    rows = set(zip(cells, *others, strict=True))
    if words & {"name", "label", "id"} and others and len(rows) == len(set(cells)):
        return Kind.NAME
    crossed = len(rows) >= 0.9 * len({row[1:] for row in rows}) * len(set(cells))
    judged = layout.score or layout.choice or ""
    if crossed or not (words & _JUDGEMENTS and judged in table):
        return None
    numeric = all(map(is_amount, table[judged].counts))
    answers = table.numbers(judged) if numeric else table[judged].map(str)
    spans = sorted((own.min(), own.max()) for own in (answers[cells == c] for c in set(cells)))
    return Kind.JUDGEMENT if all(low[1] < high[0] for low, high in pairwise(spans)) else None


def _are_bit_strings(cells: Column, separator: str | None = None) -> bool:
    """As `010` and `[0, 1, 0]` are."""
    if 2 * cells.where(lambda cell: cell and not cell.strip("01")).sum() > len(cells):
        return not separator
    digits = cells.map(lambda cell: digits_in(cell[:_LONGEST_LIST]))
    lengths = np.bincount([0 if "?" in own else len(own) for own in digits])
    return bool(lengths.argmax() > 1 and 4 * lengths.max() > 3 * len(cells))


def _separator(table: Table, columns: Sequence[str]) -> str:
    seen: dict[str, str] = {}
    for column in columns:
        for cell in table[column].values:
            bare = _QUOTED_PART.sub("q", unbracketed(cell))
            for mark, pattern in SEPARATORS.items():
                parts = mark not in seen and re.search(pattern, bare) and split_list(bare, pattern)
                if parts and parts != [bare]:
                    where = table.at(table[column].index(cell), column)
                    seen[mark] = f"{where} has '{mark.strip()}'"
    if len(seen) > 1 and " + " in seen:  # It is part of a name, unless it joins other names.
        others = "|".join(SEPARATORS[mark] for mark in seen if mark != " + ")
        names = {fold(p) for cell in table.cells(columns).values for p in split_list(cell, others)}
        if not any(len(parts) > 1 and names.issuperset(parts) for parts in map(split_list, names)):
            del seen[" + "]
    if len(seen) > 1:
        raise InputError(f"{' and '.join(seen.values())}. Set separator to the one between items")
    return next(iter(seen), ";")


def _are_phrases(cells: Collection[str]) -> bool:
    """Whether the commas in these distinct cells are part of their text, as in `Town, centre`.

    The items of a list combine freely. Pieces of phrases keep their place, and outnumber them.
    """
    places = defaultdict(set)
    for cell in cells:
        if (parts := split_list(cell)) != split_list(cell, ",") or cell != unbracketed(cell):
            return False
        for place, part in enumerate(parts):
            places[fold(part)].add((place, len(parts) > 1))
    fixed = all(len(own) == 1 for own in places.values())
    return fixed and len(places) > len(set(map(fold, cells)))
