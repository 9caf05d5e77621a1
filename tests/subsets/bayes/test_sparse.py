"""What `sparse` promises, through `fit`."""

from collections import Counter

import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.bayes.population import alternatives_like
from robustpref.subsets.data.attributes import Category, flags
from robustpref.subsets.experiments.elicitation import elicit
from robustpref.subsets.experiments.metrics import confusion, ratios

from support import every_subset, generated, is_partial_order, quick, rows

WEIGHTS = [3, -2, 1, 2, -1, 0.5]


def utility(table):
    return table @ WEIGHTS + 4 * table[..., 2] * table[..., 4]


def judged(kind, size=300, noise=1.0):
    rng = np.random.default_rng(0)
    table = rng.integers(2, size=(3, size, 6))
    seen = utility(table) + noise * rng.logistic(size=(3, size))
    if kind == "scores":
        return rp.Preferences.from_scores(table[0], seen[0])
    if kind == "tiers":
        tiers = np.array([*"DCBAS"])[np.digitize(seen[0], [-2, 0, 4, 6])]
        return rp.Preferences.from_tiers(table[0], tiers, order="SABCD")
    if kind == "choices":
        groups, chosen = np.tile(np.arange(size), 3), seen == seen.max(axis=0)
        return rp.Preferences.from_choices(np.vstack(table), groups, chosen.ravel())
    ahead, tied = (seen[0] > seen[1])[:, None], abs(seen[0] - seen[1]) < 2 * (kind == "ties")
    better, worse = np.where(ahead, *table[:2]), np.where(ahead, *table[1::-1])
    return rp.Preferences.from_pairs(better, worse, tied=tied)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pairs", "ties", "choices", "tiers", "scores"])
def test_every_kind_of_judgement_shows_the_interaction(kind):
    terms = rp.fit(judged(kind), sparse_sweeps=300).terms().set_index("term")
    assert terms.query("size > 1")["probability"].idxmax() == "{item2, item4}"
    found = terms.loc["{item2, item4}"]
    assert found["probability"] > 0.9
    assert found["sign"] == 1
    assert 0 < found["low"] < found["weight"] < found["high"]
    assert kind != "scores" or abs(found["weight"] - 4) < 1.2  # In the scores' own units.
    assert rp.fit(judged(kind), "additive", sparse_sweeps=90).terms()["size"].max() == 1


def test_the_noise_is_learned():
    for noise in (0.3, 1.5):
        posterior = rp.fit(
            judged("scores", noise=noise), sparse_sweeps=300
        ).learned.fitted.posterior
        assert posterior.noise.mean() * posterior.unit == pytest.approx(noise, rel=0.25)


def test_ties_widen_what_is_too_small_to_notice():
    lead_of_one = [0, 0, 1, 0, 0, 0], [0] * 6
    assert rp.fit(judged("pairs", noise=0.3)).compare(*lead_of_one) == [1]
    model = rp.fit(judged("ties", noise=0.3))
    assert model.probability(*lead_of_one) > 0.99
    assert model.compare(*lead_of_one) == [0]
    assert rp.fit(judged("ties", noise=0.3), min_difference=0).compare(*lead_of_one) == [1]


def test_verdicts_form_no_cycle_nest_and_ignore_the_other_questions():
    preferences, subsets = judged("pairs", size=40), every_subset(6)
    a, b = np.repeat(subsets, 64, axis=0), np.tile(subsets, (64, 1))
    bold, safe = (rp.fit(preferences, max_error=error) for error in (0.2, 0.02))
    verdicts, fewer = bold.compare(a, b), safe.compare(a, b)
    beats = verdicts.reshape(64, 64) > 0
    assert is_partial_order(np.linalg.matrix_power(np.eye(64) + beats / 64, 64) - np.eye(64) > 0)
    assert (fewer[fewer != 0] == verdicts[fewer != 0]).all()
    assert 0 < np.count_nonzero(fewer) < np.count_nonzero(verdicts)
    assert [safe.compare(a[i], b[i]).item() for i in range(0, 4096, 41)] == fewer[::41].tolist()
    np.testing.assert_allclose(bold.probability(a, b) + bold.probability(b, a), 1)


@pytest.mark.slow
def test_the_error_holds_for_60_alternatives_in_5_tiers():
    """Their 1,440 pairs are not 1,440 observations, even when they are given as pairs."""
    counts, apart = Counter(), []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        table, weights = rng.permutation(every_subset(12))[:1060], rng.normal(size=12)
        truth = table @ weights + (table[:, :3] * table[:, 3:6]) @ rng.normal(0, 1.5, 3)
        tiers = (truth[:60] + rng.normal(0, 0.8, 60)).argsort().argsort() // 12
        scores = rp.Preferences.from_scores(table[:60], tiers)
        pairs = rp.Preferences.from_pairs(*scores.to_pairs()[:2])
        chances = []
        for case, given, error in [
            ("scores", scores, 0.05),
            ("pairs", pairs, 0.05),
            ("bold", scores, 0.5),
        ]:
            model = rp.fit(given, **quick("sparse"), max_error=error, min_difference=0)
            agreement = model.compare(table[60:560], table[560:]) * (truth[60:560] - truth[560:])
            counts.update({(case, "wrong"): (agreement < 0).sum(), case: (agreement != 0).sum()})
            chances.append(model.probability(table[60:560], table[560:]))
        apart.append(np.abs(chances[0] - chances[1]).mean())
    errors = {case: counts[case, "wrong"] / counts[case] for case in ("scores", "pairs", "bold")}
    assert min(counts["scores"], counts["pairs"]) > 0.6 * 8 * 500
    assert max(errors["scores"], errors["pairs"]) <= 0.05 < errors["bold"]  # The bound is at work.
    assert np.mean(apart) < 0.03


def test_many_pairs_at_once_get_what_each_draw_gives(monkeypatch):
    posterior = rp.fit(judged("pairs", size=40), sparse_sweeps=60).learned.fitted.posterior
    a, b = np.random.default_rng(0).random((2, 300, 6)) < 0.5
    expected = posterior.summarise(posterior.utilities(a) - posterior.utilities(b))
    for cells in (2_000_000, 4_000):  # With few, it works in parts.
        monkeypatch.setattr("robustpref.subsets.bayes.posterior._CELLS_AT_ONCE", cells)
        np.testing.assert_array_equal(posterior.gaps(a, b), expected)
    assert posterior.gaps(a[:0], b[:0])[0].shape == (0,)


@pytest.mark.slow
def test_a_tenth_of_flipped_pairs_keeps_the_error():
    trials = [generated(r, n_preferences=200, noise=0.1, test_pairs=500) for r in range(4)]
    for trial in trials:
        verdicts = rp.fit(trial.preferences).compare(trial.questions.a, trial.questions.b)
        measured = ratios(confusion(verdicts, trial.questions.answers))
        assert measured["correctness"] > 0.95
        assert measured["recall"] > 0.7


def test_a_new_alternative_gets_a_range_of_tiers():
    model, subsets = rp.fit(judged("tiers", noise=0.3)), every_subset(6)
    worst, typical, best = model.tiers(subsets).map("DCBAS".index).to_numpy().T
    truth = np.digitize(utility(subsets), [-2, 0, 4, 6])
    assert ((worst <= typical) & (typical <= best)).all()
    assert ((worst <= truth) & (truth <= best)).mean() > 0.9
    assert (best - worst).mean() < 1
    with pytest.raises(rp.InputError, match="fitted on tiers"):
        rp.fit(judged("pairs"), sparse_sweeps=30).tiers(subsets)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    def terms(threads):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        return rp.fit(judged("pairs", size=50), sparse_sweeps=60).terms()

    assert terms("1").equals(terms("3"))


@pytest.mark.slow
def test_a_triple_is_found_among_50_items():
    rng = np.random.default_rng(0)
    table = rng.integers(2, size=(400, 50))
    scores = table @ rng.normal(size=50) + 4 * table[:, [7, 21, 40]].all(axis=1)
    model = rp.fit(
        rp.Preferences.from_scores(table, scores + rng.normal(0, 0.5, 400)), sparse_sweeps=300
    )
    assert model.terms().query("size > 1 and probability > 0.9")["term"].tolist() == [
        "{item7, item21, item40}"
    ]


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scores_units_do_not_matter(scale):
    scores = utility(subsets := every_subset(6))
    model = rp.fit(rp.Preferences.from_scores(subsets, scores * scale), sparse_sweeps=150)
    assert model.compare(subsets[scores.argmax()], subsets[scores.argmin()]) == [1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "distort", [np.exp, lambda scores: np.where(scores == scores.max(), 1e9, scores)]
)
def test_a_few_extreme_scores_do_not_hide_the_rest(distort):
    scores = utility(subsets := every_subset(6))
    model = rp.fit(rp.Preferences.from_scores(subsets, distort(scores)), sparse_sweeps=300)
    assert "only the scores' order was used" in str(model)
    assert model.compare(np.eye(6)[[0, 1]], [0] * 6).tolist() == [1, -1]


def test_the_reference_is_like_the_users_alternatives():
    rng = np.random.default_rng(0)
    colour, rare = np.eye(3, dtype=bool)[rng.integers(3, size=300)], rng.random((300, 1)) < 0.2
    table, attributes = (
        np.hstack([colour, rare, rare]),
        (Category("colour", (*"rgb",)), *flags("xy")),
    )
    drawn = alternatives_like(table, attributes, 2000, rng)
    assert (drawn[:, :3].sum(axis=1) == 1).all()
    np.testing.assert_allclose(drawn.mean(axis=0), table.mean(axis=0), atol=0.04)
    assert (drawn[:, 3] == drawn[:, 4]).mean() > 0.9


def test_the_next_question_is_about_what_is_unknown():
    known = rows(*["a", "b", "", "ab"] * 5)
    model = rp.fit(rp.Preferences.from_scores(known, known @ [2, 1, 0]))
    assert model.next(among=every_subset(3))[0, 2] == 1
    questions = rp.fit(judged("ties", size=30)).next(5)
    assert questions.shape == (5, 2, 6)
    assert len(np.unique(questions, axis=0)) == 5


@pytest.mark.slow
def test_chosen_questions_teach_more_than_random_ones():
    """They leave about 0.6 of the error. A choice that is no better than chance leaves about 1."""
    trials = [generated(replicate, n_items=7) for replicate in range(8)]
    chosen, at_random = (
        1 - np.mean([elicit(trial, choose, 60, 15).correctness for trial in trials], axis=0)
        for choose in (True, False)
    )
    assert chosen[0] == at_random[0]
    assert chosen[2:].mean() < 0.75 * at_random[2:].mean()
