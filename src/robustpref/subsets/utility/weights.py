"""The posterior of the weights of θ_d, from which both posteriors over θ start."""

from dataclasses import dataclass

import numpy as np

from robustpref.core.arrays import Bools, Floats


@dataclass(frozen=True)
class Weights:
    """w given R is Gaussian. Its covariance is kept in the two parts that the paper samples."""

    theta: Bools  # θ_d
    noise: float  # σ_w
    mean: Floats
    between: Floats  # The covariance of E[w | f], as f follows the GP's posterior.
    within: Floats  # The covariance of w given f.
    # Over the training alternatives, with each term's mean taken out:
    gram: Floats  # DᵀD
    scale_axis: Floats  # Dᵀf, at the mode of f.

    @property
    def covariance(self) -> Floats:
        return self.between + self.within

    def effects(self, selected: Bools) -> Floats:
        """The weights to show: the same regression on the selected terms, with an intercept.

        `mean` will not do. The paper has no intercept, so its weights also carry the arbitrary
        level of f, which can reverse an item's sign.
        """
        precision = self.gram[np.ix_(selected, selected)] + self.noise**2 * np.eye(selected.sum())
        effects = np.zeros(len(selected))
        effects[selected] = np.linalg.solve(precision, self.scale_axis[selected])
        return effects
