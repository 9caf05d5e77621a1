"""An interview's answers: their file, and how they join the judgements that came before."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from robustpref.core.arrays import Rows
from robustpref.core.errors import InputError
from robustpref.core.files import refused_if_unwritable, save_text
from robustpref.core.records import pack, unpack
from robustpref.models.stored.documents import read_document
from robustpref.models.stored.migrations import migrated_answers
from robustpref.subsets.data.alternatives import members
from robustpref.subsets.data.attributes import Attribute, items_of
from robustpref.subsets.data.bundles import as_bundle
from robustpref.subsets.data.comparisons import Comparisons
from robustpref.subsets.data.preferences import Preferences

FORMAT, FORMAT_VERSION = "robustpref answers", 2
NO_COMPARISONS = Comparisons(np.empty(0, np.int64), np.empty((0, 3), np.int64))

Attributes = tuple[Attribute, ...]


class Answer(NamedTuple):
    alternatives: Rows  # One that was rated, or two that were compared.
    given: str | float  # A side, a tie, a tier's name, or a score.

    @property
    def key(self) -> tuple[bytes, str | float]:
        return self.alternatives.astype(float).tobytes(), self.given


@contextmanager
def alone_with(path: Path) -> Iterator[None]:
    """Several interviews may keep their answers in one file. Each reads it again, and writes it,
    while the others wait."""
    target = Path(os.path.realpath(path))
    with refused_if_unwritable(path), FileLock(target.with_name(f".{target.name}.lock")):
        yield


def write_answers(path: Path, attributes: Attributes, answers: Sequence[Answer]) -> None:
    listed = [
        {"alternatives": [members(a, attributes) for a in shown], "answer": given}
        for shown, given in answers
    ]
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "items": items_of(attributes),
        "attributes": pack(attributes, lambda value, _: value, hint=Attributes),
        "answers": listed,
    }
    save_text(path, json.dumps(document, indent=1) + "\n")


def read_answers(path: Path) -> tuple[Attributes, list[Answer]]:
    document = read_document(path, FORMAT, FORMAT_VERSION)
    try:
        attributes = unpack(Attributes, migrated_answers(document)["attributes"], np.array)
        answers = [
            Answer(
                np.array([as_bundle(list(a), attributes) for a in each["alternatives"]]),
                each["answer"],
            )
            for each in document["answers"]
        ]
    except (InputError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is damaged: an answer lacks a part, or names no item") from None
    return attributes, answers


def split_answers(preferences: Preferences) -> tuple[Preferences | None, list[Answer]]:
    """The judgements that came from a file, and the answers, whose rows count down from −1."""
    added = preferences.rows < 0
    answers = []
    for row in np.unique(preferences.rows[added])[::-1]:
        entries = np.flatnonzero(preferences.rows == row)
        answers.append(Answer(preferences.table[entries], preferences.block.answer_in(entries)))
    return None if added.all() else preferences.part(~added), answers


def with_answers(
    base: Preferences | None, attributes: Attributes, answers: Sequence[Answer]
) -> Preferences:
    if not answers:
        if base is None:
            raise InputError("there is no preference to learn from: nothing has been answered")
        return base
    shown = np.array([answer.alternatives for answer in answers])
    given, rows = [answer.given for answer in answers], -1 - np.arange(len(answers))
    if base is None:
        table, first = NO_COMPARISONS.with_answers(shown[:0, 0], shown, given, rows)
        return Preferences(attributes, table, first)
    table, block = base.block.with_answers(base.table, shown, given, rows)
    return replace(base, table=table, block=block)
