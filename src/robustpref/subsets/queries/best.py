"""The best bundles within some constraints, by an integer program."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pulp

from robustpref.arrays import Bools, Floats
from robustpref.errors import InputError
from robustpref.subsets.data.alternatives import members
from robustpref.subsets.data.attributes import Attribute, with_columns
from robustpref.subsets.data.bundles import find_item, find_items
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.rules import Rule
from robustpref.subsets.fitted.posterior import PosteriorFit
from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.utility.linear import Linear
from robustpref.subsets.utility.program import UtilityProgram
from robustpref.subsets.utility.terms import features

_MOST_INTERACTIONS = 60
_MOST_BUNDLES = 100
_SPARES = 5


@dataclass(frozen=True)
class Constraints:
    required: Bools
    forbidden: Bools
    max_size: int | None
    costs: Floats
    budget: float | None


def constraints(
    items: Sequence[str],
    require: str | Iterable[str],
    forbid: str | Iterable[str],
    max_size: int | None,
    costs: Mapping[str, float],
    budget: float | None,
) -> Constraints:
    required, forbidden = find_items(require, items), find_items(forbid, items)
    if both := members(required & forbidden, items):
        raise InputError(f"{both[0]!r} is both required and forbidden")
    if max_size is not None and not (isinstance(max_size, int | np.integer) and max_size >= 0):
        raise InputError(f"max_size is {max_size!r}: should be a whole number, 0 or more")
    if budget is not None and not len(costs):
        raise InputError("a budget needs costs")
    prices = np.zeros(len(items))
    for name, cost in dict(costs).items():
        prices[find_item(name, items)] = _amount(cost, f"the cost of {name!r}")
    limit = None if budget is None else _amount(budget, "the budget")
    return Constraints(required, forbidden, max_size, prices, limit)


def _amount(value: object, what: str) -> float:
    if isinstance(value, int | float | np.integer | np.floating) and abs(float(value)) < 1e15:
        return float(value)
    raise InputError(f"{what} is {value!r}: should be a number")


def best_bundles(fitted: Fitted, limits: Constraints, n: int) -> tuple[Bools, Floats]:
    """Up to n, best first, with their utilities."""
    if not (isinstance(n, int | np.integer) and 1 <= n <= _MOST_BUNDLES):
        raise InputError(f"the number of bundles is {n!r}: should be from 1 to {_MOST_BUNDLES}")
    whole = fitted.utility()
    searched, spares = whole, 0
    if (
        isinstance(fitted, PosteriorFit)
        and (np.count_nonzero(whole.theta, axis=1) > 1).sum() > _MOST_INTERACTIONS
    ):
        searched, spares = _shorten(whole, fitted.posterior.reference), n + _SPARES
    attributes, rules = fitted.preferences.attributes, fitted.preferences.rules
    found = list(islice(_descending(searched, limits, attributes, rules), n + spares))
    if not found and rules:  # The user asks for what the file never has, and knows best.
        kept = _compatible(searched, limits, attributes, rules)
        found = list(islice(_descending(searched, limits, attributes, kept), n + spares))
    if not found:
        raise InputError("no bundle meets all of these constraints")
    utilities = features(np.array(found), whole.theta) @ whole.weights
    order = np.argsort(-utilities, kind="stable")[:n]
    return np.array(found)[order], utilities[order]


def never_together(preferences: Preferences, bundle: Bools) -> tuple[tuple[str, str], ...]:
    """Pairs of its items that no judged alternative has. They may well exclude each other."""
    held = preferences.table[:, bundle].astype(np.float32)
    names = members(bundle, preferences.items)
    apart = np.triu(held.T @ held == 0, k=1) & np.outer(held.any(axis=0), held.any(axis=0))
    return tuple((names[i], names[j]) for i, j in np.argwhere(apart))


def _shorten(utility: Linear, reference: Bools) -> Linear:
    """A posterior mean has thousands of slight terms. The heaviest stand in for the rest."""
    heft = np.where(np.count_nonzero(utility.theta, axis=1) > 1, np.abs(utility.weights), np.inf)
    kept = np.argsort(-heft, kind="stable")[: np.isinf(heft).sum() + _MOST_INTERACTIONS]
    held = features(reference, utility.theta)
    missed = held @ utility.weights - held[:, kept] @ utility.weights[kept]
    gram = held[:, kept].T @ held[:, kept] + np.eye(len(kept))
    made_up = np.linalg.solve(gram, missed @ held[:, kept])
    return Linear(utility.theta[kept], utility.weights[kept] + made_up)


def _compatible(
    utility: Linear, limits: Constraints, attributes: Sequence[Attribute], rules: Sequence[Rule]
) -> list[Rule]:
    """Each rule in turn, unless it would leave no bundle."""
    kept: list[Rule] = []
    for rule in rules:
        if next(_descending(utility, limits, attributes, [*kept, rule]), None) is not None:
            kept.append(rule)
    return kept


def _descending(
    utility: Linear, limits: Constraints, attributes: Sequence[Attribute], rules: Sequence[Rule]
) -> Iterator[Bools]:
    program = UtilityProgram(utility)
    problem, items = program.problem, program.items
    for item, required, forbidden in zip(items, limits.required, limits.forbidden, strict=True):
        problem += item >= int(required)
        problem += item <= int(not forbidden)
    counted = []
    for attribute, own in with_columns(attributes):
        counted += items[own] if attribute.adds_to_size else []
        for condition in attribute.rules(items[own]).values():
            problem += condition
    for rule in rules:
        problem += rule.condition(items)
    if limits.max_size is not None and counted:
        problem += pulp.lpSum(counted) <= limits.max_size
    if limits.budget is not None:
        problem += pulp.lpDot(limits.costs.tolist(), items) <= limits.budget
    while (bundle := program.maximise()) is not None:
        yield bundle
        problem += pulp.lpSum(1 - x if on else x for x, on in zip(items, bundle, strict=True)) >= 1
