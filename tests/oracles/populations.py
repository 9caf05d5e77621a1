"""How often the pooled methods' intervals hold what the whole population would give."""

from functools import cache

import numpy as np
import pandas as pd

import robustpref as rp

from oracles import people

MARKET = pd.DataFrame([[1, 0, 0, 0, 3], [0, 1, 0, 0, 2], [0, 0, 1, 1, 1]], columns=people.COLUMNS)


def figures(model, market=MARKET, number="price"):
    """For each kind of figure, [figure; estimate, low, high]."""
    terms = model.terms().query("size == 1")
    tables = {
        "weight": terms,
        "willingness_to_pay": model.willingness_to_pay(number),
        "share": model.market(market),
    }
    return {name: table[[name, "low", "high"]].to_numpy() for name, table in tables.items()}


def sample(rng, kind, n_people, n_tasks, differ=1.0, unevenness=0.0):
    tastes = people.tastes(n_people, rng, differ * people.SPREADS)
    table = people.answers(kind, tastes, rng, n_tasks)
    if not unevenness:
        return people.read(table, kind)
    weights = 1000 * rng.lognormal(0, unevenness, n_people + 1)
    return people.read(table.assign(w=weights[table.person].round()), kind, weight="w")


@cache
def truth(kind, differ, n_people=12_000):
    """The same model, fitted to so many people that it has next to no doubt."""
    everyone = sample(np.random.default_rng(0), kind, n_people, 4, differ)
    found = figures(rp.fit(everyone, "additive", sparse_sweeps=150, sparse_chains=2))
    return {name: rows[:, 0] for name, rows in found.items()}


def covered(found, true):
    """For each kind of figure: the share of intervals that hold the truth, and their width."""
    return {
        name: (((low <= true[name]) & (true[name] <= high)).mean(), np.median(high - low))
        for name, (_, low, high) in ((name, rows.T) for name, rows in found.items())
    }
