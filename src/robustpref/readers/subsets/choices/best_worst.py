"""The chosen option of each task and perhaps the worst, from one column or from two."""

from collections.abc import Sequence

import numpy as np

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError
from robustpref.core.names import fold, words_in
from robustpref.readers.notes import rows_named
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.choices.marks import Marks, answers_in, is_unmarked, read_marks
from robustpref.readers.subsets.choices.option_names import Tasks
from robustpref.readers.table import Table
from robustpref.readers.words import is_bit, is_present, key_of

_BEST = {"best", "most", "b", "most important", "most preferred", 1}
_WORST = {"worst", "least", "w", "least important", "least preferred", -1}


def with_worst(table: Table, layout: SubsetsLayout, tasks: Tasks) -> SubsetsLayout:
    """A column for the worst, such as `is_worst` or `Least liked`, would pass for an item."""
    if _says_worst(str(layout.choice)):
        raise InputError(
            f"choice is the best option, but its column is named {layout.choice!r}. Name that "
            "column under worst, and the one for the best under choice"
        )
    for name in () if layout.worst else filter(_says_worst, table.header):
        cells = table.cells(name)
        once = all(sum(is_present(cells[row]) for row in task) <= 1 for task in tasks)
        names_options = not all(is_bit(cell) for cell in set(cells) if cell)
        if fold(name) not in map(fold, layout.names_given) and (names_options or (tasks and once)):
            return layout.model_copy(update={"worst": name})
    return layout


def _says_worst(name: str) -> bool:
    words = set(words_in(name))
    about_a_pick = {"is", "choice", "chosen", "pick", "item", "option", "alt", "selected"}
    about_a_pick |= {"preferred", "liked", "important", "appealing", "worst", "least"}
    return words <= about_a_pick and not words.isdisjoint({"worst", "least"})


def read_picks(
    table: Table, layout: SubsetsLayout, tasks: Tasks
) -> tuple[Marks, Bools, dict[str, str]]:
    """The chosen rows, the worst ones, and the roles of their columns."""
    column, worst = table.spelt(str(layout.choice)), np.zeros(len(table.rows), bool)
    if layout.worst or not (both := _both_marks(answers_in(table, column, layout))):
        best = read_marks(table, column, tasks, layout)
    elif (both[0] | both[1]).all():  # Then −1 is for all that were not chosen.
        best = Marks(both[0], "marks an option with 1")
    else:
        best, worst = Marks(both[0], "marks the best option and the worst"), both[1]
    roles = {column: f"the choice: it {best.role}"}
    if layout.worst:
        marks = read_marks(table, layout.worst, tasks, layout)
        worst, roles[table.spelt(layout.worst)] = marks.picked, f"the worst: it {marks.role}"
    advice = ". If each person has this group, set respondent" * (not layout.respondent)
    for name, role, marked in (column, "chosen", best.picked), (layout.worst, "worst", worst):
        for task in (task for task in tasks if marked[task].sum() > 1):
            raise InputError(
                f"column {name or column!r} marks {marked[task].sum()} as {role}, where 1 is "
                f"expected, in the group of {rows_named(table.unit, (table.rows[p] for p in task))}"
                f"{advice}"
            )
    if (twice := best.picked & worst).any():
        row = table.rows[int(twice.argmax())]
        raise InputError(f"{table.unit} {row} has its best as its worst too")
    return best, worst, roles


def _both_marks(cells: Sequence[str]) -> tuple[Bools, Bools] | None:
    """If one column has them: 1 and −1, or words such as best and worst."""
    best = {cell for cell in set(cells) if is_present(cell) or key_of(cell) in _BEST}
    worst = {cell for cell in set(cells) if key_of(cell) in _WORST}
    if not worst or not best or not all(map(is_unmarked, set(cells) - best - worst)):
        return None
    return np.array([cell in best for cell in cells]), np.array([cell in worst for cell in cells])
