import subprocess
import sys

import numpy as np
import pytest

import robustpref as rp

from support import (
    FITTED_METHODS,
    every_subset,
    generated,
    noisy_preferences,
    quick,
    rows,
    stated,
)

each_method = pytest.mark.parametrize("method", FITTED_METHODS)


@each_method
def test_verdicts_are_antisymmetric_and_mostly_right(method):
    trial = generated(n_preferences=150)
    a, b = trial.questions.a, trial.questions.b
    model = rp.fit(trial.preferences, method, **quick(method))
    verdicts, truth = model.compare(a, b), trial.questions.answers @ [1, -1, 0]
    assert (verdicts == -model.compare(b, a)).all()
    assert not model.compare(a, a).any()
    assert model.compare(a[:0], b[:0]).shape == (0,)
    assert (verdicts * truth > 0).sum() > max(50, 10 * (verdicts * truth < 0).sum())


@each_method
def test_one_fit_leaves_no_trace_on_the_next(method):
    trial = generated()

    def verdicts():
        model = rp.fit(trial.preferences, method, seed=3, **quick(method))
        return model.compare(trial.questions.a, trial.questions.b).tolist()

    alone = verdicts()
    rp.fit(generated(replicate=1).preferences, method, seed=3, **quick(method))
    assert verdicts() == alone


@pytest.mark.slow
@each_method
def test_any_small_noisy_input_fits(method):
    rng = np.random.default_rng(0)
    for n_items, size in [(1, 9), (2, 4), (3, 40), (5, 3), (6, 80)]:
        model = rp.fit(noisy_preferences(rng, n_items, size), method, **quick(method))
        subsets = every_subset(n_items)
        assert set(model.compare(subsets, subsets[::-1])) <= {-1, 0, 1}
        assert str(model).startswith(f"{method}, fitted on {size} preferences")


@each_method
def test_items_without_evidence_are_named(method):
    preferences = stated("aby>cy", "cy>y", "cdy>dy", items="abcdxy")
    assert rp.fit(preferences, method, **quick(method)).notes[:4] == [
        "No evidence on 'd' alone: it never differs within a comparison.",
        "No evidence on 'x': it is never present.",
        "No evidence on 'y': it is always present.",
        "'a' and 'b' are inseparable: they always occur together.",
    ]


@each_method
def test_an_alternative_in_two_tiers_is_named_by_both_rows(method):
    preferences = rp.Preferences.from_scores(rows("a", "b", "c", "b"), [3, 2, 0, 1], [*"abc"])
    assert "{b} over {b} (rows 1 and 3)" in str(rp.fit(preferences, method, **quick(method)))


@pytest.mark.parametrize("method", ["ror_map", "ror_analytic", "ror_degree", "ror_simplest"])
def test_dominance_drops_one_preference_of_a_cycle_and_names_it(method):
    model = rp.fit(stated("a>b", "b>c", "c>a"), method, **quick(method))
    [dropped] = model.left_out().itertuples()
    assert "cycle" in dropped.reason
    assert f"Left out: {dropped.better} over {dropped.worse} (row {dropped.better_row})" in str(
        model
    )
    verdicts = model.compare(rows("a", "b", "c"), rows("b", "c", "a"))
    assert verdicts.tolist() == [-1 if row == dropped.better_row else 1 for row in range(3)]


def test_the_minority_of_a_repeated_comparison_is_dropped():
    model = rp.fit(stated("a>b", "b>a", "a>b", "a>b"), "ror_degree")
    assert model.left_out()["better_row"].tolist() == [1]


@pytest.mark.parametrize("method", ["ror_analytic", "sparse"])
def test_a_planted_interaction_is_found_by_name(method):
    subsets = every_subset(5)
    utility = subsets @ [1, 2, 3, 4, 5] - 9 * (subsets[:, 3] & subsets[:, 4])
    terms = rp.fit(rp.Preferences.from_scores(subsets, utility, [*"abcde"]), method).terms()
    heaviest = terms.loc[terms["weight"].abs().idxmax()]
    assert (heaviest["term"], heaviest["size"]) == ("{d, e}", 2)
    assert heaviest["weight"] < 0
    assert heaviest["probability"] > 0.9


def test_a_theta_without_terms_abstains_and_says_why():
    model = rp.fit(stated("a>b"), "ror_analytic", epsilon=100)
    assert model.terms().empty
    assert model.compare(rows("a"), rows("b")).tolist() == [0]
    assert "No term was selected" in str(model)
    baseline = rp.fit(stated("a>b"), "svc", epsilon=100, **quick("svc"))
    assert baseline.compare(rows("a"), rows("b")).tolist() == [0]


def test_a_capped_degree_and_free_weights_are_reported():
    model = rp.fit(stated("a>b", "bc>ac"), "ror_degree", max_terms=3)
    assert "max_terms stops it" in str(model)
    assert "only 1 combinations of the 3 weights" in str(model)
    assert len(model.left_out()) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "ror_true"}, "generator's theta"),
        ({"method": "ror_analytical"}, "did you mean 'ror_analytic'"),
        ({"epsilom": 0.1}, "unknown setting epsilom; did you mean 'epsilon'"),
        ({"gp_threshold": 0.2}, "gp_threshold is 0.2"),
        ({"seed": 0.5}, "seed"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(rp.InputError, match=message):
        rp.fit(stated("a>b"), **arguments)


def test_importing_the_package_or_planning_loads_nothing_heavy():
    program = (
        "import sys, robustpref, robustpref.cli.main, robustpref.pipeline.plan;"
        "import robustpref.pipeline.groups;"
        "print(sorted({'numpy', 'pandas', 'scipy', 'sklearn', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("method", "options", "ignored"),
    [
        ("gp", {"max_error": 0.01, "gp_threshold": 0.7}, "max_error"),
        ("ror_degree", {"repair_seconds": 1, "svc_c": 2}, "repair_seconds, svc_c"),
        ("svc", {"svc_theta": "ror_analytic", "steps": 5}, "steps"),
    ],
)
def test_an_option_without_effect_gets_a_warning(method, options, ignored):
    with pytest.warns(UserWarning, match=f"no effect on this fit of {method}: {ignored}[.]$"):
        rp.fit(stated("a>b"), method, **options)


@pytest.mark.filterwarnings("error")
def test_options_with_an_effect_get_none():
    model = rp.fit(stated("a>b"), "ror_degree", repair="optimal", repair_seconds=1, gp_kernels=1)
    assert model.compare("a", "b") == [1]


@pytest.mark.parametrize(
    ("method", "question", "message"),
    [
        ("svc", lambda model: model.probability("a", "b"), "svc has no probabilities"),
        ("ror_degree", lambda model: model.terms(), "ror_degree selects no terms"),
        ("gp", lambda model: model.best(), "gp has no terms to search by"),
        ("gp", lambda model: model.explain("a", "b"), "gp has no terms to explain"),
        ("lasso", lambda model: model.next(), "needs the method sparse or additive, not lasso"),
    ],
)
def test_a_family_says_what_it_lacks(method, question, message):
    with pytest.raises(rp.InputError, match=message):
        question(rp.fit(stated("a>b"), method, **quick(method)))
