"""An interview's answers: their file, and how they join the judgements that came before."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError
from robustpref.files import save_text
from robustpref.model_file import read_document
from robustpref.subsets.folds import part
from robustpref.subsets.preferences import Preferences

FORMAT, FORMAT_VERSION = "robustpref answers", 1
OUTCOMES = ("first", "second", "tie")


class Answer(NamedTuple):
    alternatives: Bools  # One that was rated, or two that were compared.
    given: str | float  # One of OUTCOMES, a tier's name, or a score.


def write_answers(path: Path, items: Sequence[str], answers: Sequence[Answer]) -> None:
    names = np.array(items, dtype=object)
    listed = [
        {"alternatives": [list(names[a]) for a in shown], "answer": given}
        for shown, given in answers
    ]
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "items": items,
        "answers": listed,
    }
    save_text(path, json.dumps(document, indent=1) + "\n")


def read_answers(path: Path) -> tuple[tuple[str, ...], list[Answer]]:
    document = read_document(path, FORMAT, FORMAT_VERSION)
    try:
        items = tuple(map(str, document["items"]))
        held = np.eye(len(items), dtype=bool)
        return items, [
            Answer(
                np.array(
                    [
                        held[[items.index(name) for name in a]].any(axis=0)
                        for a in each["alternatives"]
                    ]
                ),
                each["answer"],
            )
            for each in document["answers"]
        ]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} is damaged: an answer lacks a part, or names no item") from None


def split_answers(preferences: Preferences) -> tuple[Preferences | None, list[Answer]]:
    """The judgements that came from a file, and the answers that were added to them."""
    added = preferences.rows < 0
    answers = []
    for number in range(1, added.any() * -preferences.rows.min() + 1):
        [places] = (preferences.rows == -number).nonzero()
        if preferences.kind == "scores":
            given = preferences.as_stated(preferences.values[places[0]])
        else:
            outcome = (
                preferences.outcomes[places[0]]
                if preferences.kind == "pairs"
                else preferences.values[places]
            )
            given = OUTCOMES[outcome.argmax()]
        answers.append(Answer(preferences.table[places], given))
    return None if added.all() else part(preferences, ~added), answers


def with_answers(
    base: Preferences | None, items: tuple[str, ...], answers: Sequence[Answer]
) -> Preferences:
    if base is not None and not answers:
        return base
    if not answers:
        raise InputError("there is no preference to learn from: nothing has been answered")
    shown, rows = (
        np.array([answer.alternatives for answer in answers]),
        -1 - np.arange(len(answers)),
    )
    given: list[Any] = [answer.given for answer in answers]
    if base is not None and base.kind == "scores":
        values = [base.tiers.index(g) if base.tiers else -g if base.negated else g for g in given]
        return _extended(base, table=shown[:, 0], rows=rows, values=values)
    outcomes = np.eye(3, dtype=np.int64)[[OUTCOMES.index(g) for g in given]]
    if base is not None and base.kind == "choices":
        groups = np.repeat(base.groups.max() - rows, 2)
        return _extended(
            base,
            table=np.vstack(list(shown)),
            rows=np.repeat(rows, 2),
            groups=groups,
            values=outcomes[:, :2].ravel(),
        )
    # A table of pairs has all the first sides, and then all the second sides.
    parts = {"table": shown.swapaxes(0, 1), "rows": np.array([rows, rows])}
    fields: dict[str, Any] = {
        "outcomes": outcomes if base is None else np.vstack([base.outcomes, outcomes])
    }
    for name, new in parts.items():
        old = new[:, :0] if base is None else np.split(getattr(base, name), 2)
        fields[name] = np.concatenate([old[0], new[0], old[1], new[1]])
    return Preferences(items, "pairs", **fields) if base is None else replace(base, **fields)


def _extended(base: Preferences, **more: Any) -> Preferences:
    fields: Any = {name: np.concatenate([getattr(base, name), more[name]]) for name in more}
    return replace(base, **fields)
