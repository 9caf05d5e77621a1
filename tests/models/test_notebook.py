import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import robustpref as rp

from support import every_subset, generated

DATA = rp.generate(n_items=5, n_preferences=60)
BUNDLES = every_subset(4).astype(int)


def test_the_generator_is_the_pipelines():
    trial = generated()
    assert (DATA.seed, DATA.a.tolist()) == (trial.seed, trial.questions.a.tolist())
    held = [(rows[:, None] >= DATA.terms).all(axis=2) @ DATA.weights for rows in (DATA.a, DATA.b)]
    assert (np.sign(held[0] - held[1]) == DATA.truth)[DATA.truth != 0].all()


def test_the_metrics_by_hand():
    found = rp.score([1, 1, -1, 0, 0, 1], [1, -1, -1, 1, 0, 0])
    assert (found["precision"], found["recall"], found["correctness"]) == (2 / 4, 2 / 4, 2 / 3)


@pytest.mark.parametrize(
    ("preferences", "size"),
    [
        (DATA.preferences, 60),
        (rp.Preferences.from_scores(BUNDLES, BUNDLES @ [8, 4, 2, 1]), 16),
        (rp.Preferences.from_choices(BUNDLES, np.arange(16) // 4, np.arange(16) % 4 == 3), 4),
    ],
)
def test_a_slice_holds_whole_judgements(preferences, size):
    assert preferences.shape == (size,)
    even = np.arange(size) % 2 == 0
    for part in (preferences[::2], preferences[even], preferences[np.flatnonzero(even), ...]):
        assert part.shape == (size // 2,)
        np.testing.assert_array_equal(part.table, preferences.table[even[preferences.block.owners]])
    for wrong, message in [
        (0, "by a slice"),
        ([0, 0], "distinct"),
        ([99], "there are"),
        (slice(0), "no judgement"),
    ]:
        with pytest.raises(rp.InputError, match=message):
            preferences[wrong]


def test_a_search_scores_held_out_judgements():
    search = GridSearchCV(rp.PreferenceLearner("gp"), {"gp_threshold": [0.999, 0.6]}, cv=2)
    search.fit(DATA.preferences)
    better, worse, _ = DATA.preferences[:30].to_pairs()
    said = rp.fit(DATA.preferences[30:], "gp", gp_threshold=0.6).compare(better, worse)
    expected = rp.score(said, np.ones(30))["f_score"]
    assert search.cv_results_["split0_test_score"][1] == pytest.approx(expected)
    assert clone(search.best_estimator_).get_params()["gp_threshold"] == 0.6


@parametrize_with_checks([rp.PreferenceLearner("gp")])
def test_it_passes_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_column_with_other_values_than_0_and_1_is_a_number():
    prices = np.linspace(5, 20, len(BUNDLES))[::-1]
    table = pd.DataFrame(BUNDLES, columns=[*"abcd"]).assign(price=np.roll(prices, 5))
    learner = rp.PreferenceLearner("gp").fit(table, BUNDLES.sum(axis=1) - table["price"])
    assert [*learner.model_.learned.preferences.numbers] == [4]
    cheap, dear = learner.predict(table.iloc[[3, 3]].assign(price=[6, 19]))
    assert cheap > dear


def test_a_table_and_its_scores():
    table, scores = pd.DataFrame(BUNDLES, columns=[*"abcd"]), BUNDLES @ [8, 4, 2, 1]
    learner = rp.PreferenceLearner("gp", metric="correctness")
    assert (
        cross_val_score(learner, table, scores, cv=KFold(2, shuffle=True, random_state=0)).min()
        > 0.7
    )
    assert learner.fit(table, scores).score(table[[*"dcba"]], scores) == 1
    assert learner.predict(table).argmax() == 15


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rp.generate(n_itms=3), "did you mean 'n_items'"),
        (lambda: rp.generate(generator="mine"), "generator is 'mine'"),
        (lambda: rp.score([1], [1, 0]), "one value a pair"),
        (lambda: rp.score([0.7], [1]), "only"),
        (lambda: rp.cross_validate(DATA.preferences, "gp", folds=1), "folds is 1"),
        (lambda: rp.PreferenceLearner(max_eror=0.1), "did you mean 'max_error'"),
        (lambda: rp.PreferenceLearner().fit(BUNDLES), "a table of bundles and their scores"),
    ],
)
def test_one_message_names_the_fault(call, message):
    with pytest.raises(rp.InputError, match=message):
        call()
