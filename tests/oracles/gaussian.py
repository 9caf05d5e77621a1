"""The paper's Gaussian formulas, with explicit inverses, and the posterior over θ by listing."""

from itertools import product
from math import comb

import numpy as np
from scipy import optimize, stats


def kernel(a, b, k):
    return np.array([[np.exp(-k / 2 * np.sum(x != y)) for y in b] for x in a])


def jacobian(function, x, step=1e-5):
    shifts = step * np.eye(len(x))
    return np.array([(function(x + h) - function(x - h)) / (2 * step) for h in shifts])


def laplace(alternatives, pairs, noise, k):
    """The mode, the covariance and the log evidence. `pairs` lists a repeated preference again."""
    prior = kernel(alternatives, alternatives, k)
    precision = np.linalg.inv(prior)

    def cost(f):
        fit = sum(stats.norm.logcdf((f[pairs[:, 0]] - f[pairs[:, 1]]) / (2 * noise)))
        return f @ precision @ f / 2 - fit

    mode = optimize.minimize(cost, np.zeros(len(prior)), jac="3-point", tol=1e-9).x
    curvature = jacobian(lambda f: jacobian(cost, f, 1e-4), mode, 1e-4)
    return mode, np.linalg.inv(curvature), -cost(mode) - np.linalg.slogdet(prior @ curvature)[1] / 2


def predictive(alternatives, mode, covariance, a, b, noise, k):
    ends = np.array([a, b])
    cross = kernel(alternatives, ends, k)
    gain = np.linalg.solve(kernel(alternatives, alternatives, k), cross)
    joint = kernel(ends, ends, k) - cross.T @ gain + gain.T @ covariance @ gain
    contrast = np.array([1, -1])
    spread = np.sqrt(contrast @ joint @ contrast + 4 * noise**2)
    return stats.norm.cdf(contrast @ gain.T @ mode / spread)


def box_probability(mean, covariance, left_out, epsilon):
    if not left_out.any():
        return 1.0
    corner = np.full(left_out.sum(), epsilon)
    law = stats.multivariate_normal(mean[left_out], covariance[np.ix_(left_out, left_out)], seed=0)
    return law.cdf(corner, lower_limit=-corner)


def theta_posterior(theta, gamma, likelihood):
    """Every state, and its probability. `likelihood` takes the mask of left-out terms."""
    sizes = theta.sum(axis=1)
    prior = stats.halfcauchy.pdf(sizes, scale=gamma) / [comb(theta.shape[1], s) for s in sizes]
    states = np.array(list(product([False, True], repeat=len(theta))))
    mass = np.array([prior[state].prod() * likelihood(~state) for state in states])
    return states, mass / mass.sum()
