"""What every kind of block must do, and blocks of several kinds together."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.subsets.bayes.chain.likelihood import log_likelihood
from robustpref.subsets.bayes.chain.sampler import Sampler
from robustpref.subsets.bayes.observations import observe
from robustpref.subsets.data.judgements import NOBODY
from robustpref.subsets.experiments.validation import split

from support import block_kinds, every_subset

SIZE = 24


def judged(kind, times=1):
    """Generated judgements, the i-th of them `times[i]` times over."""
    rng, chosen = np.random.default_rng(0), np.repeat(np.arange(SIZE), times)
    table = rng.integers(2, size=(3, SIZE, 4))
    seen = (table @ [3, -2, 1, 2] + rng.normal(size=(3, SIZE)))[:, chosen]
    table = table[:, chosen]
    if kind == "Scores":
        return rp.Preferences.from_scores(table[0], seen[0].round())
    if kind in ("Choices", "BestWorst"):
        groups = np.tile([f"{i:03}" for i in range(len(chosen))], 3)
        best, worst = (seen == seen.max(0)).ravel(), (seen == seen.min(0)).ravel()
        marks = {"worst": worst} if kind == "BestWorst" else {}
        return rp.Preferences.from_choices(np.vstack(table), groups, best, **marks)
    ahead = (seen[0] > seen[1])[:, None]
    sides = np.where(ahead, table[0], table[1]), np.where(ahead, table[1], table[0])
    return rp.Preferences.from_pairs(*sides, tied=abs(seen[0] - seen[1]) < 0.5)


def marked(preferences, **fields):
    return replace(preferences, block=replace(preferences.block, **fields))


each_kind = pytest.mark.parametrize("kind", [kind.__name__ for kind in block_kinds()])


@each_kind
def test_a_judgement_has_no_respondent_and_a_weight_of_one_unless_it_is_given_them(kind):
    block = judged(kind).block
    assert (type(block).__name__, len(block)) == (kind, SIZE)
    assert (block.respondents.tolist(), block.weights.tolist()) == ([NOBODY] * SIZE, [1] * SIZE)


@each_kind
def test_respondents_and_weights_stay_with_their_judgements(kind):
    numbers = np.arange(SIZE)
    whole = marked(judged(kind), respondents=numbers, weights=numbers + 1.0)
    for fold in split(whole, "x", 3, seed=0)[1:]:
        block = fold.preferences.block
        own = np.isin(whole.block.owners, block.respondents)
        assert 0 < len(block) < SIZE
        assert (fold.preferences.table == whole.table[own]).all()
        assert (block.respondents[block.owners] == whole.block.owners[own]).all()
        assert (block.weights == block.respondents + 1).all()


@each_kind
def test_a_weight_counts_as_that_many_repeats(kind):
    times = 1 + np.arange(SIZE) % 3
    weighted, repeated = marked(judged(kind), weights=times * 1.0), judged(kind, times)
    assert weighted.strict.weights.tolist() == repeated.counts.tolist()
    a, b = every_subset(4), every_subset(4)[::-1]
    for method in ("gp", "lasso"):
        found, expected, plain = (
            rp.fit(given, method).probability(a, b) for given in (weighted, repeated, judged(kind))
        )
        np.testing.assert_allclose(found, expected)
        assert not np.allclose(found, plain)


@each_kind
def test_the_samplers_likelihood_is_linear_in_the_weights(kind):
    chain = Sampler(observe(judged(kind)), np.ones(4, bool), 1, np.random.default_rng(0)).chain

    def value(weights):
        data = observe(marked(judged(kind), weights=weights))
        return log_likelihood(data, chain.settings, chain.cuts, chain.utilities, chain.slopes)

    ones, some = np.ones(SIZE), np.linspace(0.5, 2, SIZE)
    assert value(ones + some) == pytest.approx(value(ones) + value(some))
    assert value(ones) < -1


def test_the_reader_keeps_who_judged(tmp_path):
    frame = pd.DataFrame({"who": ["P2", "p1", "p2 ", "p1"], "task": 1, "wifi": [1, 0, 0, 1]})
    layout = {"choice": "taken", "group": "task", "respondent": "who"}
    frame = frame.assign(taken=[1, 0, 0, 1])
    everyone, one = (rp.read_preferences(frame, **layout, **only) for only in ({}, {"only": "p1"}))
    assert [everyone.people[place] for place in everyone.block.respondents] == ["P2", "p1"]
    assert (one.people, one.block.respondents.tolist()) == (("p1",), [0])
    rp.fit(everyone, "gp").save(tmp_path / "model.json")
    np.testing.assert_equal(asdict(rp.load(tmp_path / "model.json").preferences), asdict(everyone))
