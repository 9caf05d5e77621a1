from dataclasses import replace
from itertools import combinations, islice, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression

import robustpref as rp
from robustpref import rankings as rk
from robustpref.labels import packed
from robustpref.labels.boards import sandwich
from robustpref.labels.boards.estimate import Estimate
from robustpref.labels.boards.step_down import _errors_together, _most_ties
from robustpref.labels.experiments.polls import cast, poll, random_pairs
from robustpref.labels.orders import closure

from polls import SCENARIOS, ballots, errors, votes
from support import is_partial_order, public_file, random_rankings


def results(**scores):
    """results(ab=(3, 1)): a beat b three times, and lost once."""
    rows = [
        (*pair, sign, n)
        for pair, own in scores.items()
        for sign, n in zip((1, -1), own, strict=True)
    ]
    return rk.Rankings.from_votes(*zip(*rows, strict=True))


def test_llmfao_has_evalicas_strengths_and_more_pairs_than_the_single_step():
    path = public_file("llmfao.csv", "votes")
    golden = pd.read_csv(path.with_name("llmfao_golden.csv")).set_index(["algorithm", "item"]).score
    board = rk.leaderboard(rk.read_rankings(path, cluster=[]))
    np.testing.assert_allclose(board.strengths, golden["bradley_terry"][[*board.labels]], rtol=1e-6)
    assert board.order.sum() >= 653
    assert 300 < rk.leaderboard(rk.read_rankings(path, cluster="worker")).order.sum() < 600


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_the_error_rates_hold(name):
    boards = 100  # benchmarks/boards.py runs the same at length.
    rates = errors(name, boards, max_error=0.2)
    assert rates.wrong * boards <= binom.ppf(0.995, boards, 0.2)
    assert rates.covered >= 0.75
    assert rates.circular <= 0.04


@pytest.mark.slow
def test_the_error_is_spent_and_clusters_matter():
    rng, wrong = np.random.default_rng(0), np.zeros(2)
    for _ in range(200):
        data = votes(rng, np.zeros(6), 2000, voters=40, taste=0.7)
        pooled = rk.Rankings(data.labels, data.packed)
        wrong += [rk.leaderboard(own).order.any() for own in (data, pooled)]
    assert 3 <= wrong[0] <= 18
    assert wrong[1] > 80


@pytest.mark.parametrize("size", [4, 5, 6, 9, 16, 25])
def test_the_exact_error_for_two_equal_labels(size):
    settled = [rk.leaderboard(results(ab=(k, size - k))).order.any() for k in range(size + 1)]
    assert binom.pmf(np.flatnonzero(settled), size, 0.5).sum() <= 0.05
    assert settled[0] == (size >= 6)


@pytest.mark.parametrize("clustered", [False, True])
def test_the_advantage_and_the_sandwich_are_a_logistic_regressions(clustered, monkeypatch):
    rng, n = np.random.default_rng(0), 5
    first, second = random_pairs(rng, n, 3000)
    neutral, voters = rng.random(3000) < 0.3, rng.integers(50, size=3000)
    outcomes = cast(rng, (first - second) / 3 + 0.5 * ~neutral, ties=0.3)
    cluster = voters if clustered else None
    data = rk.Rankings.from_votes(first, second, outcomes, neutral=neutral, cluster=cluster)
    design = np.column_stack([(np.eye(n)[first] - np.eye(n)[second])[:, 1:], ~neutral])
    shares = (outcomes + 1) / 2
    fit = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-10)
    fit.fit(np.vstack([design] * 2), np.repeat([1, 0], 3000), np.append(shares, 1 - shares))
    chances = fit.predict_proba(design)[:, 1]
    scores = pd.DataFrame(design * (shares - chances)[:, None])
    scores = (scores.groupby(voters).sum() if clustered else scores).to_numpy()
    bread = np.linalg.inv(design.T * (chances * (1 - chances)) @ design)

    monkeypatch.setattr(sandwich, "_EVEN_VOTE", 0)
    monkeypatch.setattr(sandwich, "_ROWS_AT_ONCE", 17)
    monkeypatch.setattr(packed, "_PAIRS_A_PIECE", 400)
    known = data.circumstances
    known = replace(known, controls=known.sides[:, None].astype(float))
    estimate = Estimate.of(data.packed, n, known.controls)
    of = sandwich.Sandwich.of_units if clustered else sandwich.Sandwich.of_rankings
    found = of(estimate, data.packed, known, *(own.codes for own in known.units)).covariance
    against_first = np.eye(n + 1)[1:] - np.outer([1] * (n - 1) + [0], np.eye(n + 1)[0])
    np.testing.assert_allclose(against_first @ estimate.point, fit.coef_[0], atol=1e-4)
    expected = bread @ scores.T @ scores @ bread
    np.testing.assert_allclose(against_first @ found @ against_first.T, expected, atol=1e-6)
    _, low, high = rk.leaderboard(data, advantage=True).advantage
    assert 0.3 < low < 0.5 < high < 0.7


def test_made_errors_give_the_chance_of_any():
    rng, (k, m) = np.random.default_rng(0), np.triu_indices(8, 1)
    spreads = rng.uniform(0.5, 2, 8)
    draws = rng.normal(size=(100_000, 8)) * spreads
    largest = (np.abs(draws[:, k] - draws[:, m]) / np.hypot(spreads[k], spreads[m])).max(axis=1)
    found = _errors_together(np.diag(spreads**2), k, m, 0.00135, 1) * 28 * 2 * 0.00135
    assert found == pytest.approx((largest > 3).mean(), rel=0.05)


@pytest.mark.parametrize("seed", range(12))
def test_no_partition_has_more_ties_than_the_bound(seed):
    order = closure(np.triu(np.random.default_rng(seed).random((7, 7)) < seed / 15, 1))
    partitions = [[]]
    for k in range(7):
        partitions = [
            [*blocks[:i], [*own, k], *blocks[i + 1 :]]
            for blocks in partitions
            for i, own in enumerate([*blocks, []])
            if not order[own, k].any()
        ]
    most = max(sum(len([*combinations(own, 2)]) for own in blocks) for blocks in partitions)
    assert most <= _most_ties(order) <= 21 - order.any()


@pytest.mark.parametrize("seed", range(12))
def test_what_holds_of_any_board(seed):
    rng = np.random.default_rng(seed)
    theta = rng.normal(size=12) * 2
    data = [random_rankings(seed), ballots(rng, theta, 40, 5), votes(rng, theta, 600, 0.3, 1)][
        seed % 3
    ]
    board, n = rk.leaderboard(data), len(data.labels)
    assert is_partial_order(board.order)
    ranks = board.ranking.argsort() + 1
    assert ((board.best_rank <= ranks) & (ranks <= board.worst_rank)).all()
    assert ((board.lower < board.log_strengths) & (board.log_strengths < board.upper)).all()
    assert not board.order[board.tiers[:, None] >= board.tiers].any()
    assert not (rk.leaderboard(data, 0.001).order & ~board.order).any()
    packed = data.packed._replace(labels=n - 1 - data.packed.labels)
    mirrored = rk.Rankings(data.labels, packed, circumstances=data.circumstances)
    np.testing.assert_array_equal(rk.leaderboard(mirrored).order[::-1, ::-1], board.order)


def test_rankings_have_the_plackett_luce_strengths():
    data = ballots(np.random.default_rng(0), np.arange(6) / 2, 200, shown=4)
    board = rk.leaderboard(data)
    np.testing.assert_allclose(board.strengths, rk.fit_plackett_luce(data).strengths)
    assert (board.wins.sum(), board.order.sum() > 10) == (200 * 6, True)


@pytest.mark.parametrize(("voters", "settled"), [(20, 10), (2, 0)])
def test_unanimous_ballots_are_settled_by_their_voters(voters, settled):
    data = rk.Rankings.from_orderings([[*"abcde"]] * 20, cluster=np.arange(20) % voters)
    assert rk.leaderboard(data).order.sum() == settled


def test_a_label_that_never_lost():
    lucky, proven = (
        rk.leaderboard(results(ab=(n, 0), ac=(n, 0), ad=(n, 0), bc=(60, 40), cd=(80, 20)))
        for n in (1, 8)
    )
    assert (lucky.best_rank[0], lucky.worst_rank[0] > 2, lucky.upper[0]) == (1, True, np.inf)
    assert "Never lost or tied, so the strength has no upper limit: a." in lucky.notes
    assert proven.worst_rank[0] <= 2


def test_groups_that_never_met():
    board = rk.leaderboard(results(ab=(90, 10), bc=(90, 10), xy=(90, 10)))
    assert np.argwhere(board.order).tolist() == [[0, 1], [0, 2], [1, 2], [3, 4]]
    assert np.isinf([board.lower[3:], board.upper[3:]]).all()
    assert "2 groups that never met" in board.notes[0]
    assert all(len({*pair} & {*"xy"}) == 1 for pair in board.next_pairs(3))


def test_circles_are_told_from_a_curve_that_is_not_logistic():
    board = rk.leaderboard(results(rs=(70, 30), sp=(70, 30), pr=(70, 30)))
    assert (board.circular, board.order.any()) == (True, False)
    assert "p beat r 70 to 30; r beat s 70 to 30; s beat p 70 to 30" in board.notes[0]
    rng = np.random.default_rng(0)
    first, second = random_pairs(rng, 12, 500_000)
    outcomes = cast(rng, (first - second) / 2) * (rng.random(500_000) < 0.6)
    assert not rk.leaderboard(rk.Rankings.from_votes(first, second, outcomes)).circular


def test_a_board_per_group():
    data = rk.Rankings.from_votes([*"aab"], [*"bbc"], [1, -1, 1], [30, 30, 9], by=["x", "y", "y"])
    boards = rk.leaderboards(data)
    assert [(own.labels, own.rows()[0]["label"]) for own in boards.values()] == [
        (("a", "b"), "a"),
        (("a", "b", "c"), "b"),
    ]


def test_elo_points():
    rows = rk.leaderboard(results(ab=(1000, 100))).rows("elo")
    assert [row["score"] for row in rows] == pytest.approx([1200, 800])
    assert all(a < b for a, b in pairwise(rows[0][end] for end in ("lower", "score", "upper")))


def test_chosen_votes_settle_more_than_random_ones():
    theta = np.linspace(-2, 2, 15)
    random, chosen = (
        sum(sum(islice(poll(np.random.default_rng(s), theta, 300, how), 4, 8)) for s in range(3))
        for how in (False, True)
    )
    assert chosen > 1.02 * random


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: rk.leaderboard(data, 0), "max_error is 0"),
        (lambda data: rk.leaderboard(data, 5), "max_error is 5"),
        (lambda data: rk.leaderboard([[1, 2]]), "expected Rankings"),
        (lambda data: rk.leaderboard(data, advantage=True), "which side was first"),
        (rk.leaderboards, "by must name"),
        (lambda data: rk.leaderboard(data).rows("glicko"), "scale is 'glicko'"),
    ],
)
def test_one_message_names_the_fault(call, message):
    with pytest.raises(rp.InputError, match=message):
        call(rk.Rankings.from_orderings([[1, 2], [2, 1]]))
