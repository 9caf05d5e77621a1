"""Terms enter and leave a chain, and its matrices follow."""

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain.algebra import add_outer, copy, dot, multiply, project
from robustpref.subsets.bayes.chain.layout import Chain, Observations
from robustpref.subsets.bayes.chain.likelihood import contrast


@inlined
def prepare(
    data: Observations,
    chain: Chain,
    curvature: float,
    values: Floats,
    contrasts: Floats,
    shift: Floats,
) -> float:
    """Fill in the term in the first free place, with its feature as `values`. Writes how all the
    weights `shift` per unit of its own, and returns its weight's precision if they do."""
    k, held = chain.n_terms[0], data.held
    feature = chain.features[k]
    for a in range(len(feature)):
        feature[a] = 1
    for item in range(len(held)):
        row = held[item]
        if chain.terms[k, item] > 0:
            for a in range(len(feature)):
                feature[a] = min(feature[a], row[a])
        elif chain.terms[k, item] < 0:
            for a in range(len(feature)):
                feature[a] *= row[a] == 0
    for a in range(len(feature)):
        values[a] = feature[a]
    contrast(data, values, contrasts)
    project(chain.features, k + 1, contrasts, chain.gram[k])
    multiply(chain.covariance, k, chain.gram[k], shift)
    for i in range(k):
        shift[i] *= -curvature
    chain.weights[k], shift[k] = 0.0, 1.0
    return chain.shrinkage[k] + max(0.0, curvature * dot(chain.gram[k], shift, k + 1))


@inlined
def admit(chain: Chain, shift: Floats, stiffness: float) -> None:
    """The covariance gains a row and a column, by the formula for a bordered inverse."""
    k = chain.n_terms[0]
    for i in range(k + 1):
        chain.gram[i, k] = chain.gram[k, i]
        chain.covariance[i, k] = chain.covariance[k, i] = 0.0
    add_outer(chain.covariance, k + 1, shift, 1 / stiffness)
    chain.n_terms[0] += 1


@inlined
def remove(chain: Chain, j: int, scratch: Floats) -> None:
    """The covariance is conditioned on its weight being 0, and the last term takes its place."""
    last = chain.n_terms[0] - 1
    for i in range(last + 1):
        scratch[i] = chain.covariance[j, i]
    add_outer(chain.covariance, last + 1, scratch, -1 / scratch[j])
    for matrix in (chain.gram, chain.covariance):
        for i in range(last + 1):
            matrix[j, i] = matrix[last, i]
        for i in range(last + 1):
            matrix[i, j] = matrix[i, last]
    for a in range(chain.features.shape[1]):
        chain.features[j, a] = chain.features[last, a]
    copy(chain.terms[last], chain.terms[j])
    chain.weights[j], chain.shrinkage[j] = chain.weights[last], chain.shrinkage[last]
    chain.faint[j], chain.n_terms[0] = chain.faint[last], last
