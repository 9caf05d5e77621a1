from itertools import islice, permutations

import numpy as np
import pytest

import robustpref as rp
from robustpref import rankings as rk

from oracles import rankings as oracle


def random_bounds(seed, n=4):
    """In twentieths, so that bounds often touch and sums are often exactly 1."""
    rng = np.random.default_rng(seed)
    inside = rng.multinomial(20 - n, rng.dirichlet(np.ones(n))) + 1
    below, above = rng.integers(0, 4, (2, n))
    return np.maximum(inside - below, 1) / 20, (inside + above) / 20


def corners(box):
    """Each order of the labels gives one, by filling them up in turn."""
    found = []
    for order in permutations(range(len(box.lower))):
        corner = box.lower.copy()
        for k in order:
            corner[k] = min(box.upper[k], corner[k] + 1 - corner.sum())
        found.append(corner)
    return np.array(found)


def written(orderings):
    return ["".join(str(k + 1) for k in ordering) for ordering in orderings]


def test_the_test_vectors():
    box = rk.StrengthIntervals([3 / 8, 1 / 12, 1 / 30, 1 / 8], [5 / 8, 1 / 12, 1 / 5, 3 / 8])
    assert written(box.e_admissible()) == ["1342", "1423", "1432", "4132"]
    assert written(np.argwhere(box.outer_order())) == ["12", "13", "42"]
    box = rk.StrengthIntervals([0.3, 0.1, 0.45], [0.4, 0.25, 0.5])
    assert written(box.e_admissible()) == ["312"]
    assert written(np.argwhere(box.outer_order())) == ["12", "31", "32"]


def test_bounds_are_tightened_before_they_are_compared():
    box = rk.StrengthIntervals([0.6, 0, 0], [1, 1, 1])
    assert written(np.argwhere(box.outer_order())) == ["12", "13"]


@pytest.mark.parametrize("seed", range(40))
def test_e_admissibility_agrees_with_a_linear_program(seed):
    lower, upper = random_bounds(seed, n=5 if seed < 6 else 4)
    box, orderings = rk.StrengthIntervals(lower, upper), list(permutations(range(len(lower))))
    expected = [order for order in orderings if oracle.is_e_admissible(lower, upper, order)]
    assert list(filter(box.is_e_admissible, orderings)) == list(box.e_admissible()) == expected
    for ordering in expected:
        witness = box.witness(ordering)
        assert witness.sum() == pytest.approx(1)
        assert min(*(witness - lower), *(upper - witness), *-np.diff(witness[[*ordering]])) > -1e-9


@pytest.mark.parametrize("seed", range(30))
def test_e_admissible_within_maximal_within_the_outer_orders_extensions(seed):
    box = rk.StrengthIntervals(*random_bounds(seed))
    witnesses = [box.witness(ordering) for ordering in box.e_admissible()]
    finite = rk.StrengthSet(np.round([*corners(box), *witnesses], 13))
    maximal = finite.maximal()
    assert sorted(maximal) == oracle.maximal(finite.strengths)
    assert set(box.e_admissible()) == set(finite.e_admissible()) <= set(maximal)
    assert all(oracle.extends(ordering, box.outer_order()) for ordering in maximal)


@pytest.mark.parametrize("seed", range(20))
def test_a_finite_set_follows_the_definitions(seed):
    vectors = np.random.default_rng(seed).integers(1, 6, size=(3, 4))
    finite, orderings = rk.StrengthSet(vectors), list(permutations(range(4)))
    table = np.array([[oracle.probability(v, order) for v in vectors] for order in orderings])
    best = (table > table.max(axis=0) - 1e-12).any(axis=1)
    assert list(map(finite.is_e_admissible, orderings)) == best.tolist()
    assert sorted(finite.e_admissible()) == [o for o, b in zip(orderings, best, strict=True) if b]
    assert set(finite.e_admissible()) <= set(finite.maximal()) == set(oracle.maximal(vectors))
    assert all(oracle.extends(ordering, finite.outer_order()) for ordering in finite.maximal())
    bounds = finite.probability_bounds(orderings[seed])
    assert bounds == pytest.approx((table[seed].min(), table[seed].max(), True))


@pytest.mark.parametrize("seed", range(30))
def test_probability_bounds_hold_and_are_reached_where_they_say_so(seed):
    rng, n = np.random.default_rng(seed), 2 + seed % 3
    box, ordering = rk.StrengthIntervals(*random_bounds(seed, n)), rng.permutation(n)
    points = corners(box)
    points = [*points, *rng.dirichlet(np.full(len(points), 0.2), 50) @ points]
    values = [oracle.probability(point, ordering) for point in points]
    lower, upper, exact = box.probability_bounds(ordering)
    assert lower - 1e-12 <= min(values) <= max(values) <= upper + 1e-12
    assert exact or n > 2
    if exact:
        assert (lower, upper) == pytest.approx((min(values), max(values)))


def test_enumeration_is_lazy():
    first = list(islice(rk.StrengthIntervals([0] * 30, [1] * 30).e_admissible(), 1000))
    assert first == list(islice(permutations(range(30)), 1000))
    assert next(rk.StrengthSet([[1] * 30]).e_admissible()) == tuple(range(30))


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([0.6, 0.5], [1, 1], "lower bounds sum to 1.1"),
        ([0, 0], [0.4, 0.5], "upper bounds sum to 0.9"),
        ([0.1, 0.6], [0.9, 0.5], "label 1's lower bound 0.6 is above"),
        ([-0.1, 0], [1, 1], "negative"),
        ([0, 0], [1, np.nan], "not a number"),
        ([0, 0], [1], "one length"),
    ],
)
def test_an_empty_set_is_refused_with_its_cause(lower, upper, message):
    with pytest.raises(rp.InputError, match=message):
        rk.StrengthIntervals(lower, upper)


@pytest.mark.parametrize("ordering", [(1, 2, 3), (0, 1), (0, 1, 1), (0, 1, -1), "012"])
def test_an_ordering_is_a_permutation(ordering):
    with pytest.raises(rp.InputError, match="each index from 0 to 2 once"):
        rk.StrengthIntervals([0] * 3, [1] * 3).is_e_admissible(ordering)


def test_maximal_rankings_are_for_few_labels():
    with pytest.raises(rp.InputError, match="at most 8 labels"):
        rk.StrengthSet([[1] * 9]).maximal()
