"""How much each attribute matters, and what it is worth in money or in any other number."""

from collections.abc import Iterator
from math import inf, nan
from typing import NamedTuple

import numpy as np

from robustpref.arrays import Floats
from robustpref.errors import InputError, suggestion
from robustpref.names import fold
from robustpref.subsets.bayes.effects import typical_rise, value_function, worths
from robustpref.subsets.bayes.posterior import ENDS, Posterior
from robustpref.subsets.data.attributes import Attribute, Category, with_columns
from robustpref.subsets.data.grading import Scale
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.protocol import Columns

NO_FINITE_ANSWER = "There is no finite answer, since the effect of {} may be zero."


class Step(NamedTuple):
    """A change of one attribute, and the draws of what it adds."""

    item: str
    against: str
    gains: Floats


def importance(preferences: Preferences, posterior: Posterior) -> Columns:
    """Each attribute's best less its worst, as a share of the sum over all attributes."""
    found = {a.name: np.ptp(own, axis=0) for a, own, _ in effects_of(preferences, posterior)}
    spans = np.reshape([*found.values()], (len(found), len(posterior.lengths)))
    shares = spans / np.maximum(spans.sum(axis=0), 1e-12)
    order = np.argsort(-shares.mean(axis=1), kind="stable")
    low, high = np.quantile(shares[order], ENDS, axis=1).reshape(2, -1)
    names = np.array([*found], object)[order]
    return {"attribute": names, "importance": shares[order].mean(axis=1), "low": low, "high": high}


def willingness_to_pay(preferences: Preferences, posterior: Posterior, name: str) -> Columns:
    """By how much that number may worsen before it has used up what each change adds."""
    place = find_number(preferences, name)
    number, finite = preferences.numbers[place], surely_matters(preferences, posterior, place)
    money = np.abs(slopes(preferences, posterior, scale_at(posterior, place)))
    steps = [step for step in steps_of(preferences, posterior) if step.item != number.name]
    found = np.tile([nan, -inf, inf], (len(steps), 1))
    for row, step in zip(found, steps if finite else (), strict=False):
        row[:] = np.quantile(step.gains[money > 0] / money[money > 0], [0.5, *ENDS])
    note = NO_FINITE_ANSWER.format(number.name)
    return {
        "item": [step.item for step in steps],
        "against": [step.against for step in steps],
        **dict(zip(("willingness_to_pay", "low", "high"), found.T, strict=True)),
        "note": [note * (not finite)] * len(steps),
    }


def scale_at(posterior: Posterior, place: int) -> Scale:
    return next(scale for scale in posterior.grading.scales if scale.place == place)


def surely_matters(preferences: Preferences, posterior: Posterior, place: int) -> bool:
    """Both by the draws, and by the data alone, which no direction has held to one side."""
    scale, direction = scale_at(posterior, place), preferences.numbers[place].direction
    draws = slopes(preferences, posterior, scale)
    rising = posterior.trends[posterior.grading.scales.index(scale)].rising
    sure = min(
        rising if direction else max(rising, 1 - rising),
        max((draws > 0).mean(), (draws < 0).mean()),
    )
    return bool(sure > ENDS[1] and preferences.varying()[place])


def find_number(preferences: Preferences, name: str) -> int:
    places = {number.name: place for place, number in preferences.numbers.items()}
    if not places:
        raise InputError(
            f"this needs a model with numbers. Read the file with numbers, as in {name}=lower"
        )
    if not (
        found := [own for own in places if own == name]
        or [own for own in places if fold(own) == fold(str(name))]
    ):
        raise InputError(f"no number is named {name!r}; {suggestion(str(name), places)}")
    return places[found[0]]


def slopes(preferences: Preferences, posterior: Posterior, scale: Scale) -> Floats:
    """Per draw: what one more unit of a number typically adds, in the posterior's own units."""
    heights = value_function(preferences, posterior, scale)
    return typical_rise(preferences, scale, heights) / (scale.length or 1)


def effects_of(
    preferences: Preferences, posterior: Posterior
) -> Iterator[tuple[Attribute, Floats, Scale | None]]:
    """[level, draw], for each attribute that the data say anything about."""
    scales, varying = (
        {scale.place: scale for scale in posterior.grading.scales},
        preferences.varying(),
    )
    varying &= (preferences.bundles != preferences.bundles[0]).any(axis=0)
    for attribute, own in with_columns(preferences.attributes):
        if not varying[own].any():
            continue
        if scale := scales.get(own.start):
            yield attribute, value_function(preferences, posterior, scale), scale
        else:
            levels = np.eye(len(attribute.items)) if isinstance(attribute, Category) else np.c_[:2]
            yield attribute, worths(preferences, posterior, own, levels), None


def steps_of(preferences: Preferences, posterior: Posterior) -> Iterator[Step]:
    for attribute, heights, scale in effects_of(preferences, posterior):
        if scale:
            against = "without it" if attribute.adds_to_size else "one unit less"
            yield Step(
                attribute.name, against, typical_rise(preferences, scale, heights) / scale.length
            )
        elif isinstance(attribute, Category):
            first, *others = attribute.items
            yield from map(Step, others, [first] * len(others), heights[1:])
        else:
            yield Step(attribute.name, "without it", heights[1])
