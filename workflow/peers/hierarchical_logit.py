"""A peer for surveys, as a method of a user's own: the textbook hierarchical logit.

People's weights are normal with a full covariance, under the usual conjugate prior, and each moves
by a random walk. Numbers are straight lines, and are scaled to be as wide as an item.
"""

import numpy as np
from scipy.linalg import orth
from scipy.special import expit, softmax
from scipy.stats import invwishart


class HierarchicalLogit:
    def __init__(self, people, axes, draws):
        self.people, self.axes, self.draws = people, axes, draws

    def utilities(self, rows, respondent):
        if respondent is None:
            return self.draws[::40].reshape(-1, self.draws.shape[2]) @ (rows @ self.axes).T
        return self.draws[:, self.people.index(respondent)] @ (rows @ self.axes).T

    def probability(self, a, b, respondent=None):
        return expit(self.utilities(a * 1.0 - b, respondent)).mean(axis=0)

    def compare(self, a, b, respondent=None):
        return np.sign(self.probability(a, b, respondent) - 0.5)

    def shares(self, rows, respondent=None):
        return softmax(self.utilities(rows, respondent), axis=1).mean(axis=0)


def fit(preferences, seed, sweeps=8_000):
    rng, choices, table = np.random.default_rng(seed), preferences.block, preferences.table * 1.0
    scales = np.ones(table.shape[1])
    scales[[*preferences.numbers]] = 2 * table[:, [*preferences.numbers]].std(axis=0)
    gaps = table - table[choices.chosen][np.argsort(choices.groups[choices.chosen])][choices.groups]
    axes = orth((gaps / scales).T @ (gaps / scales)) / scales[:, None]  # What choices can show.
    gaps, n, size = gaps @ axes, len(preferences.people), axes.shape[1]
    whose = choices.respondents[choices.groups]

    def fits(weights):
        odds = np.exp(np.einsum("ij,ij->i", gaps, weights[whose]))
        return -np.bincount(choices.respondents, np.log(np.bincount(choices.groups, odds)), n)

    weights, steps, draws = np.zeros((n, size)), np.full(n, 2.4 / np.sqrt(size)), []
    mean, covariance, own = np.zeros(size), np.eye(size), fits(weights)
    for sweep in range(sweeps):
        root = np.linalg.cholesky(covariance)
        standing, kick = (weights - mean) @ np.linalg.inv(root).T, rng.normal(size=(n, size))
        kick *= steps[:, None]
        theirs = fits(tried := weights + kick @ root.T)
        moved = theirs - own - (kick * (standing + kick / 2)).sum(axis=1) > -rng.exponential(size=n)
        weights[moved], own[moved] = tried[moved], theirs[moved]
        steps *= np.exp(0.02 * (moved - 0.3) * (sweep < sweeps // 2))
        centre = weights.sum(axis=0) / (n + 0.01)
        squares = weights.T @ weights - (n + 0.01) * np.outer(centre, centre)
        covariance = invwishart.rvs(size + 3 + n, (size + 3) * np.eye(size) + squares, 1, rng)
        mean = rng.multivariate_normal(centre, covariance / (n + 0.01))
        if sweep >= sweeps // 2 and sweep % 5 == 0:
            draws.append(weights.copy())
    return HierarchicalLogit(preferences.people, axes, np.array(draws))
