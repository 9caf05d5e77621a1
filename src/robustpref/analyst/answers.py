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
from robustpref.subsets.data.folds import part
from robustpref.subsets.data.preferences import Preferences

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
        answers = [
            Answer(np.array([_bundle(a, items) for a in each["alternatives"]]), each["answer"])
            for each in document["answers"]
        ]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} is damaged: an answer lacks a part, or names no item") from None
    return items, answers


def _bundle(names: Sequence[str], items: tuple[str, ...]) -> Bools:
    return np.isin(np.arange(len(items)), [items.index(name) for name in names])


def split_answers(preferences: Preferences) -> tuple[Preferences | None, list[Answer]]:
    """The judgements that came from a file, and the answers, whose rows count down from −1."""
    added = preferences.rows < 0
    answers = [_answer_in(preferences, row) for row in np.unique(preferences.rows[added])[::-1]]
    return None if added.all() else part(preferences, ~added), answers


def _answer_in(preferences: Preferences, row: int) -> Answer:
    [places] = (preferences.rows == row).nonzero()
    shown = preferences.table[places]
    if preferences.kind == "scores":
        return Answer(shown, preferences.as_stated(preferences.values[places[0]]))
    if preferences.kind == "choices":
        return Answer(shown, OUTCOMES[preferences.values[places].argmax()])
    return Answer(shown, OUTCOMES[preferences.outcomes[places[0]].argmax()])


def with_answers(
    base: Preferences | None, items: tuple[str, ...], answers: Sequence[Answer]
) -> Preferences:
    if not answers:
        if base is None:
            raise InputError("there is no preference to learn from: nothing has been answered")
        return base
    shown = np.array([answer.alternatives for answer in answers])
    given: list[Any] = [answer.given for answer in answers]
    rows = -1 - np.arange(len(answers))
    if base is not None and base.kind == "scores":
        values = [base.tiers.index(g) if base.tiers else -g if base.negated else g for g in given]
        return _extended(base, table=shown[:, 0], rows=rows, values=values)
    outcomes = np.eye(3, dtype=np.int64)[[OUTCOMES.index(g) for g in given]]
    if base is None:
        table = np.vstack([shown[:, 0], shown[:, 1]])
        return Preferences(items, "pairs", table, np.tile(rows, 2), outcomes)
    if base.kind == "choices":
        table, chosen = np.concatenate(shown), outcomes[:, :2].ravel()
        groups = (base.groups.max() - rows).repeat(2)
        return _extended(base, table=table, rows=rows.repeat(2), groups=groups, values=chosen)
    # A table of pairs has all the first sides, and then all the second sides.
    (firsts, seconds), (first_rows, second_rows) = np.split(base.table, 2), np.split(base.rows, 2)
    return replace(
        base,
        table=np.vstack([firsts, shown[:, 0], seconds, shown[:, 1]]),
        rows=np.concatenate([first_rows, rows, second_rows, rows]),
        outcomes=np.vstack([base.outcomes, outcomes]),
    )


def _extended(base: Preferences, **more: Any) -> Preferences:
    fields: Any = {name: np.concatenate([getattr(base, name), more[name]]) for name in more}
    return replace(base, **fields)
