"""Generated surveys whose respondents' weights are known, and their likelihood written out."""

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

import robustpref as rp

COLUMNS = ["wifi", "pool", "gym", "spa", "price"]
MEANS = np.array([1.5, 0.8, 0.0, -0.5, -0.5])  # The price's is per unit, and it goes from 1 to 5.
SPREADS = np.array([1.0, 1.2, 1.0, 0.6, 0.15])
KINDS = ["choices", "none", "best and worst", "pairs", "ratings"]
_LAYOUTS = {
    "choices": {"choice": "chosen", "group": "task"},
    "none": {"choice": "chosen", "group": "task", "unanswered": "none"},
    "best and worst": {"choice": "chosen", "group": "task"},
    "pairs": {"first": "a_*", "second": "b_*", "winner": "winner"},
    "ratings": {"score": "rating", "best": "highest"},
}


def tastes(n_people, rng, spreads=SPREADS):
    """Those who like the pool tend to like the gym."""
    kicks = rng.standard_normal((n_people, len(COLUMNS)))
    kicks[:, 2] = 0.6 * kicks[:, 1] + 0.8 * kicks[:, 2]
    return MEANS + spreads * kicks


def bundles(rng, *shape):
    return np.concatenate([rng.integers(2, size=(*shape, 4)), rng.integers(1, 6, (*shape, 1))], -1)


def answers(kind, weights, rng, n_tasks=12, together=0.0, levels=2.0):
    """A table in that kind's layout. The pool and the spa are worth so much more `together`."""
    n, size = len(weights), {"pairs": 2, "ratings": 1}.get(kind, 4)
    shown = bundles(rng, n, n_tasks, size)
    worths = np.einsum("ptoc,pc->pto", shown, weights) + together * shown[..., 1] * shown[..., 3]
    people, tasks, _ = np.indices(worths.shape).reshape(3, -1) + 1
    table = pd.DataFrame(shown.reshape(-1, len(COLUMNS)), columns=COLUMNS).assign(person=people)
    if kind == "ratings":  # Each has their own level on the scale, and their own noise.
        levels, noise = rng.normal(20, levels, (n, 1, 1)), 0.5 * rng.lognormal(0, 0.3, (n, 1, 1))
        return table.assign(
            rating=(worths + rng.logistic(levels, noise, worths.shape)).ravel().round(1)
        )
    if kind == "pairs":
        gaps, ties = (
            rng.logistic(worths[..., 0] - worths[..., 1]),
            0.5 * rng.lognormal(0, 0.4, (n, 1)),
        )
        winners = np.select([gaps > ties, gaps < -ties], ["first", "second"], "tie").ravel()
        sides = [
            table[COLUMNS][s::2].add_prefix(f"{'ab'[s]}_").reset_index(drop=True) for s in (0, 1)
        ]
        return pd.concat(sides, axis=1).assign(person=people[::2], winner=winners)
    felt = rng.gumbel(worths)
    marks = 1 * (felt == felt.max(axis=2, keepdims=True))
    if kind == "none":
        marks *= felt > rng.gumbel(rng.normal(0.5, 1, (n, 1, 1)), 1, (n, n_tasks, 1))
    if kind == "best and worst":
        disliked = np.where(marks, -np.inf, rng.gumbel(-worths))
        marks -= disliked == disliked.max(axis=2, keepdims=True)
    return table.assign(task=tasks, chosen=marks.ravel())


def read(table, kind="choices", **options):
    usual = {"respondent": "person", "numbers": {"price": "lower"}, "linear": ["price"]}
    return rp.read_preferences(table, **_LAYOUTS[kind] | usual | options)


def log_likelihood(block, utilities, noise, tie, lapse):
    """Of one person's choices or comparisons, answer by answer."""
    total = 0.0
    for judgement in range(len(block)):
        own = block.owners == judgement
        values = utilities[own] / noise[judgement]
        if hasattr(block, "outcomes") and values[0] == values[1]:  # A bundle against itself.
            continue
        if hasattr(block, "outcomes"):
            win, loss = (expit(sign * (values[0] - values[1]) - tie) for sign in (1, -1))
            chances = (1 - lapse) * np.array([win, loss, 1 - win - loss]) + lapse / 3
            total += block.outcomes[judgement] @ np.log(chances)
            continue
        picks = [(values, best := block.chosen[own])]
        picks += [(-values[~best], block.worst[own][~best])] if hasattr(block, "worst") else []
        for offered, picked in picks:
            total += np.log((1 - lapse) * softmax(offered)[picked][0] + lapse / len(offered))
    return total
