"""Columns that describe who answered, and not what was judged."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import log

from robustpref.core.names import fold
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.table import Table
from robustpref.readers.words import names_a_person

Cells = Sequence[str]

_BY_CHANCE = 0.001


def traits_among(
    table: Table,
    layout: SubsetsLayout,
    columns: Collection[str],
    described: Collection[str] = (),
    ticked: Collection[str] = (),
) -> list[str]:
    """Those that differ between people, and never within one. The `described` among them tell rated
    bundles apart, and in the `ticked` a blank is a value."""
    if not (who := _people(table, layout)):
        return []
    folded = {name: _folded(table.cells(name)) for name in columns}
    constant = [
        name
        for name, cells in folded.items()
        if _is_constant_within(who, cells, blank_counts=name in ticked)
    ]
    if layout.choice:  # Then everyone has seen several bundles.
        return constant
    seen = defaultdict(set)
    for person, *bundle in zip(who, *(folded[name] for name in described), strict=True):
        seen[person].add(tuple(bundle))
    sizes = [len(bundles) for bundles in seen.values() if len(bundles) > 1]
    # Where nearly everyone rated a single bundle, an attribute is constant within people too.
    return [n for n in constant if 2 * len(sizes) >= len(seen) or _is_no_chance(folded[n], sizes)]


def _people(table: Table, layout: SubsetsLayout) -> Cells:
    """Each row's. Without a column for that, a task at least is one person's."""
    if layout.profiles:
        return ()
    given = set(map(fold, layout.names_given)) - set(map(fold, layout.ignore or ()))
    named = (name for name in table.header if names_a_person(name) and fold(name) not in given)
    column = layout.respondent or next(named, layout.group)
    return _folded(table.cells(column)) if column else ()


def _folded(cells: Cells) -> Cells:
    spellings = {cell: fold(cell) for cell in set(cells)}
    return [spellings[cell] for cell in cells]


def _is_constant_within(who: Cells, cells: Cells, blank_counts: bool) -> bool:
    stated = {(p, cell) for p, cell in zip(who, cells, strict=True) if cell or blank_counts}
    return len(set(cells)) > 1 and len(stated) == len({person for person, _ in stated})


def _is_no_chance(cells: Cells, sizes: Sequence[int]) -> bool:
    """That a column never varied among the people who saw so many bundles each."""
    commonest = max(Counter(cells).values()) / len(cells)
    return (sum(sizes) - len(sizes)) * log(commonest) < log(_BY_CHANCE)
