"""The paper's method from end to end, step by step as printed, with no regard for speed."""

from itertools import product
from math import comb
from types import SimpleNamespace

import numpy as np
from scipy import special, stats
from sklearn.svm import SVC

from oracles import programs


def kernel(a, b, k):
    return np.exp(-k / 2 * (a[:, None] != b).sum(axis=2))


def dense_gp(preferences, noises, kernels):
    """Newton's method from zero at each grid point, on f = Kα, with dense matrices."""
    table, fits = preferences.alternatives, []
    signs = (
        np.eye(len(table))[preferences.pairs[:, 0]] - np.eye(len(table))[preferences.pairs[:, 1]]
    )
    for k, noise in product(kernels, noises):
        prior, contrasts = (
            kernel(table, table, k),
            np.repeat(signs, preferences.counts, 0) / (2 * noise),
        )

        def cost(alpha, prior=prior, contrasts=contrasts):
            return alpha @ prior @ alpha / 2 - special.log_ndtr(contrasts @ (prior @ alpha)).sum()

        alpha = np.zeros(len(table))
        while True:
            z = contrasts @ (prior @ alpha)
            hazard = np.exp(-(z**2) / 2 - special.log_ndtr(z)) / np.sqrt(2 * np.pi)
            curvature = (contrasts.T * (hazard * (z + hazard))) @ contrasts
            system, slope = np.eye(len(table)) + curvature @ prior, alpha - hazard @ contrasts
            step = -np.linalg.solve(system, slope)
            if abs(slope @ prior @ step) < 1e-10 * (1 + cost(alpha)):
                break
            while cost(alpha + step) > cost(alpha):
                step /= 2
            alpha = alpha + step
        evidence = -cost(alpha) - np.linalg.slogdet(system)[1] / 2
        parts = {
            "alpha": alpha + step,
            "system": system,
            "curvature": curvature,
            "mean": prior @ (alpha + step),
        }
        fits.append(SimpleNamespace(noise=noise, kernel=k, evidence=evidence, prior=prior, **parts))
    return max(fits, key=lambda fit: fit.evidence)


def gp_scores(gp, table, a, b):
    """For each pair, the z whose Φ is the probability that a wins."""
    explained, scores = np.linalg.solve(gp.system, gp.curvature), []
    for ends in np.stack([a, b], axis=1):
        cross, side = kernel(table, ends, gp.kernel), np.array([1, -1])
        joint = kernel(ends, ends, gp.kernel) - cross.T @ explained @ cross
        scores.append(side @ cross.T @ gp.alpha / np.sqrt(side @ joint @ side + 4 * gp.noise**2))
    return np.array(scores)


def held(subsets, theta):
    return np.array([[term <= subset for term in theta] for subset in subsets], dtype=float)


def search_theta(theta, n_items, gamma, steps, log_likelihood, rng):
    """Metropolis–Hastings, with the whole posterior worked out anew for each proposal."""
    sizes = np.array([len(term) for term in theta])
    prior = stats.halfcauchy.logpdf(sizes, scale=gamma) - np.log([comb(n_items, s) for s in sizes])
    state = best = np.ones(len(theta), dtype=bool)
    height = top = prior.sum()
    for _ in range(steps):
        tried = state ^ (np.arange(len(theta)) == rng.integers(len(theta)))
        new = prior[tried].sum() + (log_likelihood(~tried) if not tried.all() else 0)
        if np.log(rng.random()) < new - height:
            state, height = tried, new
            best, top = (state, height) if height > top else (best, top)
    return best


def sample_thetas(gp, design, theta, n_items, o):
    """θ_map from the sampled posterior, and from the analytic one."""
    rng, grid = np.random.default_rng(0), np.geomspace(1e-4, 1e2, 25)
    unit = np.eye(len(design))

    def deviance(noise):
        total = design @ design.T + noise**2 * unit
        return np.linalg.slogdet(total)[1] + gp.mean @ np.linalg.solve(total, gp.mean)

    noise = min(grid, key=deviance)
    within = np.linalg.inv(design.T @ design / noise**2 + np.eye(len(theta)))
    hat, spread = within @ design.T / noise**2, gp.prior @ np.linalg.inv(gp.system)
    utilities = rng.multivariate_normal(gp.mean, (spread + spread.T) / 2, o.function_draws)
    small = np.vstack(
        [
            np.abs(rng.multivariate_normal(hat @ f, within, o.weight_draws)) <= o.epsilon
            for f in utilities
        ]
    )
    mean, covariance = (
        hat @ gp.mean,
        within + hat @ spread @ hat.T + o.epsilon**2 / 3 * np.eye(len(theta)),
    )

    def counted(out):
        return np.log(small[:, out].all(axis=1).mean() + 1e-300)

    def boxed(out):
        block = covariance[np.ix_(out, out)]
        distance = np.linalg.slogdet(2 * np.pi * block)[1] + mean[out] @ np.linalg.solve(
            block, mean[out]
        )
        return out.sum() * np.log(2 * o.epsilon) - distance / 2

    lengths = o.burn_in + o.steps, o.analytic_burn_in + o.analytic_steps
    return [
        search_theta(theta, n_items, o.gamma, *how, rng)
        for how in zip(lengths, (counted, boxed), strict=True)
    ]


def all_methods(trial, options, thetas):
    """Each method's verdicts, for consistent preferences. The chosen θ are taken from `thetas`."""
    preferences, a, b = trial.preferences, trial.questions.a, trial.questions.b
    table, n_items = preferences.alternatives, len(preferences.items)
    gp = dense_gp(preferences, options.gp_noises, options.gp_kernels)
    chance = stats.norm.cdf(gp_scores(gp, table, a, b))
    verdicts = {"gp": (chance > options.gp_threshold) * 1 - (1 - chance > options.gp_threshold)}

    order = np.argsort(-gp_scores(gp, table, *table[preferences.pairs.T]).round(9), kind="stable")
    pairs = [programs.set_pairs(preferences)[place] for place in order]
    candidates = programs.all_terms(n_items, programs.degree(pairs, n_items))
    sample_thetas(gp, held(programs.as_sets(table), candidates), candidates, n_items, options)

    chosen = {method: programs.as_sets(theta) for method, theta in thetas.items()}
    questions = list(zip(programs.as_sets(a), programs.as_sets(b), strict=True))
    for method, theta in (chosen | {"ror_degree": candidates}).items():
        kept = pairs
        if not programs.consistent(pairs, theta):
            kept = [
                p
                for p, keep in zip(pairs, programs.greedy_repair(pairs, theta), strict=True)
                if keep
            ]
        verdicts[method] = [programs.verdict(kept, theta, *question) for question in questions]

    rows, asked = (
        np.subtract(*(held(side, chosen["ror_map"]) for side in zip(*each, strict=True)))
        for each in (pairs, questions)
    )
    svc = SVC(kernel="linear", C=options.svc_c, tol=1e-6)
    svc.fit(np.vstack([rows, -rows]), np.repeat([1, 0], len(rows)))
    verdicts["svc"] = np.sign((asked @ svc.coef_[0]).round(3))
    return verdicts
