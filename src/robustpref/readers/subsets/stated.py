"""What each layout of bundles is read into, before it becomes `Preferences`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from robustpref.core.names import fold
from robustpref.readers.notes import rows_named
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.alternatives import Alternatives
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, key_of
from robustpref.subsets.data.judgements import Judgements


@dataclass(frozen=True)
class Stated:
    table: Table  # A row for each entry of the block, or for each comparison.
    block: Judgements
    alternatives: Alternatives
    roles: Mapping[str, str]  # How the columns were read that describe no alternative.
    notes: Sequence[str]


def answered(table: Table, column: str, layout: SubsetsLayout) -> tuple[Table, list[str]]:
    """Without the rows that have no answer, as far as the user has said so, and a note on them."""
    usual = {"", *MISSING} - set(map(fold, layout.tiers or ()))
    codes = set(map(key_of, layout.missing or ())) | (usual if layout.skip_unrated else set())
    cells = table.cells(column)
    lacking = {cell for cell in set(cells) if key_of(cell) in codes}
    if refused := [p for p, c in enumerate(cells) if c not in lacking and fold(c) in usual]:
        option = "list it under missing" if cells[refused[0]] else "set skip_unrated"
        table.refuse(column, refused[0], f"an answer; {option} to leave such rows out")
    if not lacking:
        return table, []
    rows = [row for row, cell in zip(table.rows, cells, strict=True) if cell in lacking]
    kept = table.take(place for place, cell in enumerate(cells) if cell not in lacking)
    return kept, [f"{len(rows):,} without an answer left out: {rows_named(table.unit, rows)}."]


def labels_in(table: Table, column: str) -> list[str]:
    """Of a column that tells tasks or people apart."""

    def label(cell: str) -> str:
        if not cell:
            raise ValueError("a label")
        return fold(cell)

    return table.parse(column, label)
