"""A generated data set: a judge, the preferences that it states, and test pairs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from robustpref.core import seeds
from robustpref.core.seeds import derive_seed
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments.asking import draw_pairs, draw_questions, draw_tier_list
from robustpref.subsets.experiments.judges import (
    Judge,
    Utility,
    as_coded,
    as_printed,
    as_rows,
    draw_crowd,
    judge_of,
)
from robustpref.subsets.experiments.parameters import PARAMETERS
from robustpref.subsets.experiments.surveys import as_survey, shared_out
from robustpref.subsets.experiments.trial import Coordinates, Trial

_UTILITIES: Mapping[str, Utility] = {"paper": as_printed, "authors": as_coded}


def generate(
    *,
    protocol: str,
    replicate: int,
    test_pairs: int,
    seed: int,
    generator: str = "paper",
    paired: bool = False,
    own_utility: Utility | None = None,
    **values: Any,
) -> Trial:
    """`values` are of the declared parameters. Data sets that differ only in `noise` are the same
    but for the mistakes. If `paired`, those that differ only in `n_preferences` have the same judge
    and test pairs, and the larger holds the smaller."""
    cell = {name: each.kind(values.pop(name, each.plain[0])) for name, each in PARAMETERS.items()}
    assert not values, f"the generator has no parameter {[*values]}"
    place: Coordinates = {
        "generator": generator,
        "protocol": protocol,
        **cell,
        "replicate": replicate,
    }
    seeded = cell | {"n_preferences": 0} if paired else cell
    in_seed = [seeded[name] for name, each in PARAMETERS.items() if each.in_seed]
    seed = derive_seed(
        seed, protocol, *in_seed, replicate, *([generator] if generator != "paper" else [])
    )
    stream = partial(seeds.generator, seed)
    rng, draw = stream("generate"), own_utility or _UTILITIES[generator]
    judge = judge_of(place, *draw(cell["n_items"], cell["alpha"], cell["p"], rng))
    judges = draw_crowd(judge, cell["judges"], cell["disagreement"], stream("crowd"))
    streams = [(rng, stream("noise"))] * len(judges)
    if paired:  # What one judge is asked must not depend on how much the others were.
        streams = [(stream(f"asked {k}"), stream(f"noise {k}")) for k in range(len(judges))]
    sizes, tests = (shared_out(n, len(judges)) for n in (cell["n_preferences"], test_pairs))
    stated = [
        _state(own, size, protocol, paired, *luck)
        for own, size, luck in zip(judges, sizes, streams, strict=True)
    ]
    asking = stream("questions")
    asked = [draw_questions(own, size, asking) for own, size in zip(judges, tests, strict=True)]
    preferences, questions = as_survey(stated, asked) if len(judges) > 1 else (stated[0], asked[0])
    theta, place = as_rows(judge.terms, judge.n_items), {"dataset": "synthetic", **place}
    return Trial(place, seed, preferences, questions, theta, true_weights=judge.weights)


def _state(
    judge: Judge,
    size: int,
    protocol: str,
    nested: bool,
    rng: np.random.Generator,
    mistakes: np.random.Generator,
) -> Preferences:
    if protocol == "pairs":
        better, worse = draw_pairs(judge, size, rng, nested).T
        return judge.compare(better, worse, mistakes)
    return judge.rate(draw_tier_list(judge, size, rng), mistakes)
