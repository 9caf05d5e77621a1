"""What a hierarchical fit means by converged, and the scale that it ends on. All are generated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.subsets.bayes.posterior import Agreement
from robustpref.subsets.fitted.notes import agreement_notes, chain_notes

from oracles.people import answers, read, tastes

pytestmark = pytest.mark.slow


def survey(n_people=60):
    rng = np.random.default_rng(0)
    return answers("choices", tastes(n_people, rng), rng)


def test_a_fit_runs_until_every_kind_of_figure_has_converged():
    preferences, shown = read(survey()), []
    with pytest.warns(UserWarning, match="Raise hierarchical_budget"):
        rp.fit(preferences, "hierarchical", hierarchical_sweeps=30, hierarchical_budget=1)
    options = {"hierarchical_sweeps": 30, "hierarchical_budget": 100, "progress": shown.append}
    model = rp.fit(preferences, "hierarchical", **options)
    table = model.convergence().set_index("quantity")
    assert {"part-worths", "importance", "willingness to pay", "shares"} < {*table.index}
    assert (table["r_hat"] <= 1.05).all()
    assert (table["effective_draws"] >= 100).all()
    assert (np.diff(shown) > -0.02).all()  # Two threads report.
    assert shown[-1] == 1

    posterior = model.learned.fitted.posterior
    few = replace(posterior.agreement, effective_draws=posterior.agreement.effective_draws / 10)
    assert "independent draws" in chain_notes(replace(posterior, agreement=few), "it")[0]
    assert not chain_notes(posterior, "it")


def test_many_divergences_get_a_note():
    assert not agreement_notes(Agreement(sweeps=300, divergences=1))
    assert "40 of the" in agreement_notes(Agreement(sweeps=300, divergences=40))[0]


def test_attributes_that_change_only_together_are_named():
    table = survey()
    assert "cannot tell apart" not in str(rp.fit(read(table), "hierarchical"))
    model = rp.fit(read(table.assign(spa=1 - table["gym"])), "hierarchical")
    assert "cannot tell apart what gym and spa add" in str(model)
    assert model.convergence()["effective_draws"].min() >= 100


def test_few_answers_on_many_levels_do_not_stretch_the_log_odds():
    rng, shape = np.random.default_rng(0), (20, 10, 3)
    means, levels = rng.normal(0, 0.7, (8, 4)), rng.integers(4, size=(*shape, 8))
    (who, task, _), weights = np.indices(shape), rng.normal(means, 0.7, (20, 8, 4))
    felt = rng.gumbel(weights[who[..., None], np.arange(8), levels].sum(axis=3))
    table = pd.DataFrame(levels.reshape(-1, 8), columns=(names := [*"abcdefgh"]))
    chosen = felt == felt.max(axis=2, keepdims=True)
    table = table.assign(who=who.ravel(), task=task.ravel(), chosen=chosen.ravel())
    layout = {"choice": "chosen", "group": "task", "respondent": "who", "categories": names}
    people = rp.fit(rp.read_preferences(table, **layout), "hierarchical").people()
    found, true = people.filter(like="=").mean(), means - means.mean(axis=1, keepdims=True)
    assert 0.5 < np.linalg.norm(found) / np.linalg.norm(true) < 2
