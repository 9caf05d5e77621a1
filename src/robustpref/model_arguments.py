"""The bundles and the respondents that a model is asked about, as users give them."""

from collections.abc import Sequence, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Rows
from robustpref.errors import InputError
from robustpref.names import fold
from robustpref.readers.words import key_of
from robustpref.subsets.data.alternatives import as_alternatives, column_names
from robustpref.subsets.data.bundles import as_bundle
from robustpref.subsets.data.preferences import Preferences

# A table with a column per item, a DataFrame with the file's own columns, one bundle as
# "wifi, price=7.5" or as a set of names, or a list of such sets.
Bundles = ArrayLike | Set[str] | Sequence[Set[str]]
Respondent = str | int | None  # An id as the file has it. None is everyone.


def as_table(given: Any, role: str, preferences: Preferences) -> Rows:
    attributes, items = preferences.attributes, preferences.items
    listed = isinstance(given, list | tuple) and len(given) > 0
    if isinstance(given, str | Set) or (listed and all(isinstance(x, str) for x in given)):
        return as_bundle(given, attributes)[None]
    if listed and all(isinstance(x, Set) for x in given):
        return np.array([as_bundle(names, attributes) for names in given])
    if column_names(given):
        frame = given if given.ndim == 2 else given.to_frame().T.infer_objects()
        types = dict(zip(column_names(frame), frame.dtypes, strict=True))
        if not all(item in types and types[item].kind in "biuf" for item in items):
            from robustpref.readers.subsets.rows import rows_in_frame

            return rows_in_frame(frame, attributes, role)
    return as_alternatives(given, items, role, preferences.numbers)


def place_of(respondent: object, people: Sequence[str]) -> int:
    """A spreadsheet or pandas may have made 7 or 7.0 of the id 007."""
    if (name := str(respondent)) in people:
        return people.index(name)
    for key in (fold, key_of):
        if len(found := [p for p, each in enumerate(people) if key(each) == key(name)]) == 1:
            return found[0]
    raise InputError(
        f"no respondent has the id {name!r}. Give one as the file has it, such as {people[0]!r}, "
        "or leave respondent out for everyone. A new person's best guide is the answer for everyone"
    )
