"""A file of pairs that a model is asked about."""

from pathlib import Path

import numpy as np

from robustpref.core.arrays import Rows
from robustpref.core.errors import InputError
from robustpref.core.options import FileLayout
from robustpref.readers.formats.grid import naming, read_bytes
from robustpref.readers.sources import open_table
from robustpref.subsets.data.bundles import as_bundle
from robustpref.subsets.data.preferences import Preferences


def read_pairs(
    path: Path, columns: tuple[str, str], sheet: str | None, known: Preferences
) -> tuple[list[int], Rows, Rows]:
    """Each row's number and its two alternatives. Any refusal names the cell."""

    def convert(cell: str) -> Rows:
        try:
            return as_bundle(cell, known.attributes)
        except InputError as error:
            raise ValueError(f"a list of the model's items: {error}") from None

    with naming(path):
        table = open_table(read_bytes(path), columns, FileLayout(sheet=sheet))
        first, second = (np.array(table.parse(column, convert)) for column in columns)
    return list(table.rows), first, second
