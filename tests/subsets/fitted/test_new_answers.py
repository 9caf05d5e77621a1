"""calibration="held_out", on generated data."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

import robustpref as rp
from robustpref.subsets.bayes.verdicts import sureness
from robustpref.subsets.fitted.new_answers import OutOfFold, error_curve
from robustpref.subsets.fitted.out_of_fold import independent_units


def forecasts(rng, size, noise):
    """All pairs within five folds, from a forecast that is far too sure of itself."""
    forecast = rng.normal(size=size)
    seen = forecast + noise * rng.standard_t(4, size)
    ends = np.column_stack(np.triu_indices(size, k=1))
    ends = ends[ends[:, 0] % 5 == ends[:, 1] % 5]
    lead, gap = np.subtract(*forecast[ends.T]), np.subtract(*seen[ends.T])
    outcomes = np.column_stack([gap > 0, gap < 0, gap == 0]).astype(int)
    return OutOfFold(lead, ndtr(1.5 * lead), outcomes, ends)


@pytest.mark.parametrize(("size", "noise"), [(60, 0.3), (150, 0.3), (150, 0.6)])
def test_the_error_on_new_answers_keeps_to_the_request(size, noise):
    rng, errors, coverages = np.random.default_rng(0), [], []
    fresh = forecasts(rng, 1_000, noise)
    wrong = np.where(fresh.leads > 0, fresh.outcomes[:, 1], fresh.outcomes[:, 0])
    for _ in range(40):
        rule = error_curve(forecasts(rng, size, noise), 0).rule(0.05)
        answered = rule.verdicts(fresh.leads, fresh.chances) != 0
        errors.append(wrong[answered].sum() / max(answered.sum(), 1))
        coverages.append(answered.mean())
    assert wrong.mean() > 0.1
    assert np.mean(errors) < 0.05
    assert np.mean(np.array(errors) > 0.05) <= 0.2
    assert np.mean(coverages) > 0.1


def test_the_curve_is_what_its_definition_gives():
    tested = forecasts(np.random.default_rng(0), 40, 0.6)
    curve, sure = error_curve(tested, 0.1), sureness(tested.leads, tested.chances)
    for place in (0, 30, len(curve.cutoffs) - 3):
        answered = np.flatnonzero(
            (sure >= curve.cutoffs[place]) & (abs(tested.leads) > curve.widths[place])
        )
        wrong = {p: tested.outcomes[p, int(tested.leads[p] > 0)] for p in answered}
        error = np.mean(list(wrong.values()))
        own = [[p for p in answered if unit in tested.units[p]] for unit in range(40)]
        deviation = np.sqrt(sum(sum(wrong[p] - error for p in pairs) ** 2 for pairs in own))
        n_units = sum(map(len, own)) ** 2 / sum(len(pairs) ** 2 for pairs in own)
        margin = 1.28 * deviation / len(answered) + (1 - error) * 1.28**2 / (n_units + 1.28**2)
        assert curve.errors[place] == pytest.approx(error)
        assert curve.bounds[place] == pytest.approx(error + margin)


def duels(size, noise, seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(2, size=(2, size, 5))
    ahead = ((a - b) @ [3, 2, 1.5, 1, 0.5] + noise * rng.logistic(size=size) > 0)[:, None]
    return np.where(ahead, a, b), np.where(ahead, b, a)


def fitted(noise, **options):
    preferences = rp.Preferences.from_pairs(*duels(1_500, noise, 0))
    return rp.fit(preferences, "additive", sparse_sweeps=300, **options)


@pytest.mark.slow
def test_the_two_calibrations_bound_different_errors(tmp_path):
    fitted(1, calibration="held_out").save(tmp_path / "model.json")
    held_out, usual, new = rp.load(tmp_path / "model.json"), fitted(1), duels(20_000, 1, 1)
    careful, bold = held_out.compare(*new), usual.compare(*new)
    assert np.mean(careful[careful != 0] < 0) <= 0.05 < 0.1 < np.mean(bold[bold != 0] < 0)
    assert np.mean(careful != 0) > 0.2
    assert "at most 5% of verdicts to go against a new answer" in held_out.learned.fitted.promise()
    expected = int(
        usual.learned.fitted.promise().partition("the model expects ")[2].partition("%")[0]
    )
    assert expected / 100 == pytest.approx(np.mean(bold[bold != 0] < 0), abs=0.03)


@pytest.mark.slow
def test_where_no_verdict_is_possible_it_gives_the_lowest_rate_that_is():
    model, pair = fitted(4, calibration="held_out"), ([1] * 5, [0] * 5)
    assert model.compare(*pair) == [0]
    assert "too noisy for any verdict" in str(model.explain(*pair))
    lowest = float(model.learned.fitted.promise().rpartition(" ")[2].rstrip("."))
    assert fitted(4, calibration="held_out", max_error=lowest).compare(*pair) == [1]


def test_people_are_the_units_if_there_are_enough():
    preferences = rp.Preferences.from_pairs(*duels(60, 1, 0))
    for n_people, by_person in [(12, True), (3, False)]:
        block = replace(preferences.block, respondents=np.arange(60) % n_people)
        units = independent_units(replace(preferences, block=block))
        assert (units.tolist() == np.tile(block.respondents, 2).tolist()) == by_person
    with pytest.raises(rp.InputError, match="at least 10 different pairs to hold out"):
        rp.fit(rp.Preferences.from_pairs(*duels(5, 1, 0)), "additive", calibration="held_out")
