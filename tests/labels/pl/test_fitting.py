from collections import Counter
from itertools import permutations

import choix
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import chisquare

import robustpref as rp
from robustpref import rankings as rk
from robustpref.labels.pl import likelihood, optima
from robustpref.labels.pl.newton import laplacian
from robustpref.labels.pl.summit import Summit

from oracles import rankings as oracle
from support import public_file, random_rankings

pytestmark = pytest.mark.filterwarnings("ignore:No finite maximum")
each_algorithm = pytest.mark.parametrize("algorithm", ["newton", "mm"])


def fit(orderings, weights=None, **options):
    return rk.fit_plackett_luce(rk.Rankings.from_orderings(orderings, weights), **options)


def test_probabilities_follow_the_definition_and_sum_over_completions():
    v = [5, 1, 3, 2]
    table = {order: rk.ranking_probability(v, order) for order in permutations(range(4))}
    assert table == pytest.approx({order: oracle.probability(v, order) for order in table})
    top = sum(p for order, p in table.items() if order[:2] == (2, 0))
    relative = sum(p for order, p in table.items() if order.index(2) < order.index(0))
    assert rk.ranking_probability(v, [2, 0], top=True) == pytest.approx(top)
    assert rk.ranking_probability(v, [2, 0]) == pytest.approx(relative)


def test_samples_follow_the_probabilities():
    v, orders = [0.5, 0.1, 0.4], list(permutations(range(3)))
    counts = Counter(map(tuple, rk.sample_orderings(v, 20_000, seed=0)))
    expected = [20_000 * oracle.probability(v, order) for order in orders]
    assert chisquare([counts[order] for order in orders], expected).pvalue > 0.001


@pytest.mark.parametrize("seed", range(20))
def test_the_compiled_likelihood_and_its_derivatives(seed):
    data = random_rankings(seed)
    n = len(data.labels)
    theta, gradient, coupling = np.random.default_rng(seed).normal(size=n), np.ones(n), np.eye(n)

    def literal(point):
        return oracle.log_likelihood(data, point)

    value = likelihood.evaluate(data.packed, theta, gradient, coupling)
    assert value == pytest.approx(literal(theta))
    np.testing.assert_allclose(gradient, approx_fprime(theta, literal), atol=1e-5)
    np.testing.assert_allclose(laplacian(coupling), -oracle.hessian(literal, theta), atol=1e-4)


@each_algorithm
def test_the_test_vector(algorithm):
    found = fit([[2, 1, 3]] * 3 + [[1, 3, 2]] * 2, algorithm=algorithm)
    np.testing.assert_allclose(found.strengths, [0.529694, 0.324235, 0.146071], atol=1e-6)
    assert found.log_likelihood == pytest.approx(-7.718991, abs=1e-6)
    assert (found.regularised, found.notes) == (False, ())


@each_algorithm
@pytest.mark.parametrize("seed", range(5))
def test_incomplete_rankings_and_top_choices_agree_with_choix(seed, algorithm):
    rng = np.random.default_rng(seed)
    drawn = rk.sample_orderings(rng.uniform(1, 4, 7), 150, rng).tolist()
    partial = [[k for k in order if rng.random() < 0.7] for order in drawn]
    expected = choix.ilsr_rankings(7, [order for order in partial if order], tol=1e-12)
    np.testing.assert_allclose(fit(partial, algorithm=algorithm).log_strengths, expected, atol=1e-7)

    tops = rk.Rankings.from_orderings([order[:3] for order in drawn], unlisted="last")
    choices = [(order[place], order[place + 1 :]) for order in drawn for place in range(3)]
    found = rk.fit_plackett_luce(tops, algorithm=algorithm).log_strengths
    np.testing.assert_allclose(found, choix.ilsr_top1(7, choices, tol=1e-12), atol=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_both_algorithms_reach_the_supremum_or_the_same_penalised_maximum(seed):
    data = random_rankings(seed)
    newton, mm = (rk.fit_plackett_luce(data, algorithm=name) for name in ("newton", "mm"))
    np.testing.assert_allclose(newton.log_strengths, mm.log_strengths, atol=1e-5)
    slack = 0.2 if newton.regularised else 1e-7
    assert newton.log_likelihood == pytest.approx(oracle.supremum(data), abs=slack)


@pytest.mark.parametrize("orderings", [[[0, 1, 2], [2, [0, 1]], [1, 2]], [[0, 1], [1, 2], [0, 2]]])
def test_weights_count_as_repeats(orderings):
    repeated = fit([orderings[0]] * 3 + [orderings[1]] * 2 + [orderings[2]])
    weighted = fit([*orderings, [2, 0]], [3, 2, 1, 0])
    np.testing.assert_allclose(weighted.log_strengths, repeated.log_strengths, atol=1e-8)
    np.testing.assert_allclose(weighted.standard_errors, repeated.standard_errors)


def test_standard_errors_match_the_spread_over_samples():
    rng = np.random.default_rng(0)
    fits = [fit(rk.sample_orderings([4, 2, 1, 1], 150, rng)) for _ in range(300)]
    spread = np.std([found.log_strengths for found in fits], axis=0)
    np.testing.assert_allclose(fits[0].standard_errors, spread, rtol=0.15)


@pytest.mark.parametrize(
    ("orderings", "weights"),
    [([[0, 1, 2]] * 5, None), ([[k, k + 1] for k in range(14)], None), ([range(60)], [1e9])],
)
def test_without_a_finite_maximum_the_fit_says_so(orderings, weights):
    with pytest.warns(UserWarning, match="No finite maximum.*0, 1, 2"):
        found = fit(orderings, weights)
    assert found.regularised
    assert (np.diff(found.log_strengths) < 0).all()
    assert found.strengths.sum() == pytest.approx(1)
    assert np.isinf(found.standard_errors).all()


@pytest.mark.parametrize("weight", [1e6, 1e8, 1e10])
@pytest.mark.parametrize("orderings", [[range(60)], [[k, k + 1] for k in range(19)]])
def test_heavy_sure_rankings_keep_their_digits_without_compiling(orderings, weight):
    data = rk.Rankings.from_orderings(orderings, [weight] * len(orderings))
    compiled, _ = optima.estimate(data.counted, len(data.labels))
    np.testing.assert_allclose(Summit(data).estimate[0], compiled, atol=1e-5)
    assert rk.leaderboard(data).labels == data.labels


def test_rankings_that_say_nothing_are_counted_or_refused():
    assert fit([[0, 1], [1, 0], [0], [[0, 1]]]).notes[0].endswith(": 2.")
    for orderings, weights in [([[0], [1]], None), ([[[0, 1]]], None), ([[0, 1]], [0])]:
        with pytest.raises(rp.InputError, match="no preference"):
            fit(orderings, weights)


@each_algorithm
def test_nascar(algorithm):
    data = rk.read_rankings(public_file("orderings/nascar.txt", "rankings"), layout="orderings")
    found = rk.fit_plackett_luce(data, algorithm=algorithm)
    relative = dict(zip(data.labels, found.log_strengths - found.log_strengths[0], strict=True))
    published = {58: 4.15, 68: 3.62, 51: 2.08, 15: 0.03, 17: -0.31, 40: -0.15}
    assert {k: relative[k] for k in published} == pytest.approx(published, abs=0.005)
    assert found.log_likelihood == pytest.approx(-4191.0973, abs=1e-4)


def test_nascar_with_the_four_drivers_who_only_came_last():
    data = rk.read_rankings(public_file("nascar_87_drivers.csv", "rankings"), layout="orderings")
    found = rk.fit_plackett_luce(data)
    assert found.notes[0].endswith(": 84, 85, 86, 87.")
    assert found.log_strengths[57] - found.log_strengths[0] == pytest.approx(4.15, abs=0.02)
    assert np.isfinite(found.standard_errors).tolist() == [True] * 83 + [False] * 4


def test_pudding():
    columns = ["i", "j", "w_ij", "w_ji", "t_ij"]
    data = rk.read_rankings(public_file("pudding.csv", "rankings"), layout="pairs", columns=columns)
    found = rk.fit_plackett_luce(data, ties="davidson")
    published = [0.1388, 0.1730, 0.1617, 0.1654, 0.1587, 0.2024]
    np.testing.assert_allclose(found.strengths, published, atol=5e-5)
    assert found.tie_parameter == pytest.approx(0.7468, abs=5e-5)


def test_davidson_on_one_pair_has_a_closed_form():
    found = fit([[0, 1], [1, 0], [[0, 1]]], [9, 4, 3], ties="davidson")
    assert (found.strengths[0], found.tie_parameter) == pytest.approx((9 / 13, 3 / 6))
    assert found.standard_errors[0] == pytest.approx(np.sqrt(1 / 9 + 1 / 4) / 2)
    assert found.log_likelihood == pytest.approx(sum(c * np.log(c / 16) for c in (9, 4, 3)))


def test_davidson_at_its_edges():
    assert fit([[0, 1], [1, 0]], ties="davidson").tie_parameter == 0
    assert fit([[0, 1], [[0, 1]]], ties="davidson").regularised
    assert not fit([[0, 1], [1, 2], [[0, 2]]], ties="davidson").regularised
    assert fit([[0, 1], [1, 0], [[0, 1]], [1, 2]], ties="davidson").notes[0].endswith(": 2.")
    with pytest.raises(rp.InputError, match="ranking 1 has 3 labels"):
        fit([[0, 1], [0, 1, 2]], ties="davidson")
