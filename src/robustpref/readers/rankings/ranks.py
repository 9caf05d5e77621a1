"""A column per label, holding its place: as a number, or in words such as `2nd choice`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from robustpref.core.errors import InputError
from robustpref.core.names import fold, some
from robustpref.core.options import RankingsLayout
from robustpref.labels.units import noun_of
from robustpref.readers.header_rows import questions
from robustpref.readers.numbers import is_number, to_amount
from robustpref.readers.rankings.direction import place_in_words, refuse_if_worst_first
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import blanks, typed
from robustpref.readers.rankings.orderings import NOT_A_RANKING
from robustpref.readers.table import Table
from robustpref.readers.words import (
    is_about_the_row,
    key_of,
    names_a_count,
    names_a_survey_weight,
    ordinal,
)

DESCRIPTION = "ranks, a column per label"


def recognises(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    """Bare numbers could be labels in order, unless a survey's header names a label for each."""
    ranked = [column for column in columns if _holds_ranks(table, column, options)]
    cells = {cell for column in ranked for cell in table.cells(column)}
    titled = table.titles and any(question for question, _ in _questions(table, ranked))
    places = [place_in_words(label) for _, label in _questions(table, ranked)]
    return len(ranked) > 1 and not all(places) and bool(titled or any(map(ordinal, cells)))


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    ignored = {} if options.columns else _others(table, columns, options)
    columns = [column for column in columns if column not in ignored]
    cells = {cell for column in columns for cell in table.cells(column)}
    absent, n, worded = blanks(options), len(columns), any(map(ordinal, cells))
    if not options.order:
        refuse_if_worst_first(cells)

    def rank(cell: str) -> float | None:
        if key_of(cell) in absent:
            return None
        if (in_words := place_in_words(cell)) and not ordinal(cell):
            return in_words
        place = in_words or (to_amount(cell).values.get("." if "." in cell else ",", -1))
        if (not is_number(cell) and not in_words) or (place != 0 and not 1 <= place <= n):
            raise ValueError(
                f"a rank from 1 to {n}. If it means no answer, list it under missing; "
                f"{NOT_A_RANKING}"
            )
        return place

    rows = list(zip(*(table.parse(column, rank, absent) for column in columns), strict=True))
    notes = _check_zeros(table, columns, rows, options)
    shortened = table.titles or worded or "another question" in ignored.values()
    labels = typed(_labels(table, columns) if shortened else columns)
    orderings = []
    for ranks in rows:
        placed = sorted((rank, k) for k, rank in enumerate(ranks) if rank is not None)
        groups = [[labels[k] for _, k in tie] for _, tie in groupby(placed, lambda p: p[0])]
        orderings.append(groups[::-1] if options.order == "worst_first" else groups)
    end = "worst" if options.order == "worst_first" else "best"
    roles = {
        c: f"the place of {label!r}; 1 is {end}" for c, label in zip(columns, labels, strict=True)
    }
    return Judged(orderings, [1] * len(rows), table.rows, labels, notes, roles, ignored)


def _check_zeros(
    table: Table,
    columns: Sequence[str],
    rows: list[tuple[float | None, ...]],
    options: RankingsLayout,
) -> list[str]:
    """A 0 is the best place only if every ranking has one."""
    by_column = [[key_of(cell) == 0 for cell in table.cells(column)] for column in columns]
    zeros = list(map(sum, zip(*by_column, strict=True)))
    answered = [n for n, row in zip(zeros, rows, strict=True) if n or any(row)]
    if not any(zeros):
        return []
    where = f"{table.unit} {table.rows[next(p for p, n in enumerate(zeros) if n)]}"
    if options.missing is None and min(answered) == 1:
        raise InputError(
            f"{where} has a 0, as every one does, so ranks may count from 0. Set missing to 0 if "
            "that means unranked, or else to an empty value"
        )
    if 0 in blanks(options):
        return ["A rank of 0 means unranked."]
    if min(answered) != 1 and options.missing:
        raise InputError(f"{where} has a rank of 0. If it means unranked, add 0 to missing")
    return ["Ranks count from 0."]


def _holds_ranks(table: Table, column: str, options: RankingsLayout) -> bool:
    absent = blanks(options)
    cells = [cell for cell in table.cells(column) if key_of(cell) not in absent]
    ranks = {cell for cell in set(cells) if place_in_words(cell) or is_number(cell)}
    return 2 * sum(cell in ranks for cell in cells) > len(cells)


def _questions(table: Table, columns: Sequence[str]) -> list[tuple[str, str]]:
    return questions([table.titles.get(column, column) for column in columns])


def _labels(table: Table, columns: Sequence[str]) -> list[str]:
    """Without the question that they share, and by their titles where their names are codes."""
    labels = [
        label if question or column[-1:].isdigit() else column
        for column, (question, label) in zip(columns, _questions(table, columns), strict=True)
    ]
    return labels if len(set(labels)) == len(labels) else list(columns)


def _others(table: Table, columns: Sequence[str], options: RankingsLayout) -> dict[str, str]:
    """The columns that are no part of the ranking, with the reason."""
    ignored, by_question = {}, defaultdict(list)
    for column, (question, _) in zip(columns, _questions(table, columns), strict=True):
        cells = set(table.cells(column))
        ranks = {cell for cell in cells if place_in_words(cell) or is_number(cell)}
        filled = {cell for cell in cells if key_of(cell) not in blanks(options)}
        if filled and not ranks:
            ignored[column] = "no ranks"
        elif _may_be_no_label(column) and not question and not _completes(table, column, columns):
            ignored[column] = "about the row, by the name"
        else:
            by_question[question].append(column)
    asked = [question for question, own in by_question.items() if question and len(own) > 1]
    if len(asked) > 1:
        first = by_question[asked[0]]
        raise InputError(
            f"the columns belong to several questions: {some(list(map(repr, asked)))}. Set columns "
            f"to those of one, such as {some(first)}"
        )
    plain = not table.titles and not ignored and not any(map(ordinal, table.cells(columns[-1])))
    if asked and not (plain and _all_in_range(table, columns, options)):
        ignored |= {
            c: "another question" for c in columns if c not in [*by_question[asked[0]], *ignored]
        }
    if len(columns) - len(ignored) < 2:
        raise InputError("fewer than two columns hold ranks; check layout, or set columns")
    return ignored


def _may_be_no_label(column: str) -> bool:
    weighs = (
        names_a_count(column) or names_a_survey_weight(column) or fold(column) in ("n", "weight")
    )
    return weighs or is_about_the_row(column) or bool(noun_of(column))


def _completes(table: Table, column: str, columns: Sequence[str]) -> bool:
    """Whether it nearly always has a place that no other column has, as `ID` for Idaho would."""
    others = zip(*(table.cells(other) for other in columns if other != column), strict=True)
    rows = [
        (key_of(cell), row) for cell, row in zip(table.cells(column), others, strict=False) if cell
    ]
    if any(isinstance(key, int) and key > len(columns) for key, _ in rows):
        return False
    return 2 * sum(key in map(key_of, row) for key, row in rows) < len(rows)


def _all_in_range(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    """Then `Tea - green` and `Tea - black` beside `Coffee` are three labels, and no question."""
    keys = {key_of(cell) for column in columns for cell in set(table.cells(column))}
    return keys <= {*blanks(options), *range(len(columns) + 1)}
