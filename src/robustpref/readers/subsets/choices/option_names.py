"""What a task's options are called, and which column of a table says so."""

import re
from collections.abc import Sequence
from functools import lru_cache

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, words_in
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.table import Table
from robustpref.readers.words import key_of

Tasks = Sequence[list[int]]  # Each one's places among the table's rows.
Key = str | int

BY_PLACE = "position"  # As the value of `option`.
OPTION_WORDS = "alternative|alt|option|opt|concept|profile|product|position|card"
_NONE = re.compile(
    r"(none|neither)( of (these|them|the above)| option| alt)?|no ?(choice|purchase|buy)|opt ?out"
    r"|outside( option| good)?|nothing"
)
_NUMBERING = re.compile(rf"({OPTION_WORDS})( ?(id|ij|no|nr|number))?")
_FIRST_TASKS = 200  # They rule out most columns.


def means_none(text: str) -> bool:
    return text[:1].lower() in "no" and bool(_NONE.fullmatch(" ".join(words_in(text))))


def numbers_options(column: str) -> bool:
    """By its name, such as `alt` or `Option id`."""
    return bool(_NUMBERING.fullmatch(" ".join(words_in(column))))


@lru_cache(1_000)
def option_key(name: str) -> Key:
    """Equal for `2`, `B`, `alt2` and `Option B`."""
    text = re.sub(rf"^({OPTION_WORDS}|choice) (?=\d+$|[a-z]$)", "", " ".join(words_in(name)))
    if len(text) == 1 and "a" <= text <= "z":
        return ord(text) - ord("a") + 1
    return key if isinstance(key := key_of(name), int) or not text else key_of(text)


def find_options(
    table: Table, tasks: Tasks, answers: Sequence[str], layout: SubsetsLayout
) -> tuple[str | None, Sequence[Key]]:
    """The column to which the answers refer, and each row's key in it. Or else each row's place."""
    numbered = sorted((row, place) for task in tasks for place, row in enumerate(task, 1))
    places: list[Key] = [place for _, place in numbered]
    if layout.option == BY_PLACE and not table.has(BY_PLACE):
        return None, places
    if layout.option:
        return table.spelt(layout.option), table.parse(layout.option, option_key)
    wanted = [
        (task, option_key(answer))
        for task, answer in zip(tasks, answers, strict=True)
        if answer and key_of(answer) != 0 and not means_none(answer)
    ]
    judging = set(map(fold, layout.judging_columns))
    fitting = {
        name: list(map(option_key, cells))
        for name, cells in zip(table.header, table.columns, strict=True)
        if fold(name) not in judging
        and _fits(cells, wanted[:_FIRST_TASKS])
        and _fits(cells, wanted)
    }
    readings = [*fitting.values(), *[places] * _fits(list(map(str, places)), wanted)]
    obvious = list(filter(numbers_options, fitting))
    if len(obvious) == 1 or (fitting and all(keys == readings[0] for keys in readings)):
        return (name := [*obvious, *fitting][0]), fitting[name]
    if fitting:
        raise InputError(
            f"the answers may name an option as in column {quoted([*fitting][-1])}, or in "
            f"another way. Set option to the column that they mean, or to {BY_PLACE}"
        )
    return None, places


def _fits(cells: Sequence[str], wanted: Sequence[tuple[list[int], Key]]) -> bool:
    """Whether the column tells each task's options apart, and mostly has the answer among them."""
    hits = 0
    for task, key in wanted:
        if len(keys := {option_key(cells[row]) for row in task}) < len(task):
            return False
        hits += key in keys
    return 2 * hits > len(wanted)
