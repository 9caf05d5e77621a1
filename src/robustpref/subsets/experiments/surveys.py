"""Trials with several respondents: held-out tasks or people, and generated judges as one survey."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Bools, Ints
from robustpref.subsets.data.folds import Offers, Questions
from robustpref.subsets.data.judgements import NOBODY, Judgements
from robustpref.subsets.data.preferences import Preferences


def fold_of_each_entry(block: Judgements, hold_out: str, folds: int, rng: Generator) -> Ints:
    units = block.owners if hold_out == "tasks" else block.respondents[block.owners]
    return rng.permutation(units.max() + 1)[units] % folds


def last_of_each(block: Judgements, n_tasks: int) -> Bools:
    """Per entry: whether its task is among that person's last, by its number or else its row. Each
    keeps one."""
    first_rows = np.full(len(block), block.rows.max())
    np.minimum.at(first_rows, block.owners, block.rows)
    order = np.lexsort((block.turns() if len(block.turns()) else first_rows, block.respondents))
    people, places, held = (
        block.respondents[order],
        np.arange(len(order)),
        np.zeros(len(order), bool),
    )
    starts, ends = (np.searchsorted(people, people, side) for side in ("left", "right"))
    held[order] = (places >= ends - n_tasks) & (places > starts)
    return held[block.owners]


def asked_of_people(
    preferences: Preferences, held_out: Bools, rng: Generator
) -> tuple[Questions, Offers]:
    """Someone with every answer held out is a stranger, and gets the answers for everyone."""
    block, table = preferences.block, preferences.table
    people = block.respondents[block.owners]
    people = np.where(np.isin(people, people[~held_out]), people, NOBODY)
    ends, outcomes = block.own_comparisons(held_out, rng)
    telling = (table[ends[:, 0]] != table[ends[:, 1]]).any(axis=1) & outcomes.any(axis=1)
    ends, outcomes = ends[telling], outcomes[telling]
    # The winner must not always come first.
    turned = rng.random((len(ends), 1)) < 0.5
    ends, outcomes = (
        np.where(turned, ends[:, ::-1], ends),
        np.where(turned, outcomes[:, [1, 0, 2]], outcomes),
    )
    questions = Questions(table[ends[:, 0]], table[ends[:, 1]], outcomes, people[ends[:, 0]])
    picked = block.picked() & held_out
    [entries] = np.isin(block.owners, block.owners[picked]).nonzero()
    entries = entries[np.lexsort((~picked[entries], block.owners[entries]))]
    sizes = np.unique(block.owners[entries], return_counts=True)[1]
    return questions, Offers(table[entries], sizes, people[entries[picked[entries]]])


def shared_out(total: int, n_people: int) -> list[int]:
    return [len(range(person, total, n_people)) for person in range(n_people)]


def as_survey(stated: list[Preferences], asked: list[Questions]) -> tuple[Preferences, Questions]:
    """From each judge's own scores or comparisons, and the questions about them."""
    blocks, first = [own.block for own in stated], stated[0]

    def joined(parts: list[np.ndarray]) -> np.ndarray:
        """Comparisons list all their first sides before their second."""
        sides = [np.split(part, first.block.question_size) for part in parts]
        return np.concatenate([own for side in zip(*sides, strict=True) for own in side])

    arrays = [name for name, value in vars(first.block).items() if isinstance(value, np.ndarray)]
    fields: Any = {name: np.concatenate([getattr(own, name) for own in blocks]) for name in arrays}
    fields["rows"] = joined([block.rows for block in blocks])
    fields["respondents"] = np.repeat(np.arange(len(blocks)), [*map(len, blocks)])
    names = tuple(f"judge {person + 1}" for person in range(len(blocks)))
    table, block = joined([own.table for own in stated]), replace(first.block, **fields)
    a, b, answers = map(np.concatenate, zip(*((q.a, q.b, q.answers) for q in asked), strict=True))
    whose = np.repeat(np.arange(len(asked)), [len(own.a) for own in asked])
    return Preferences(first.attributes, table, block, names), Questions(a, b, answers, whose)
