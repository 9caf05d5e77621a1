"""Two peers for scored bundles, as methods of a user's own. Both regress on normal scores."""

import warnings

import numpy as np
from scipy.stats import norm, rankdata
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel


class Forecast:
    """It gives a verdict on every pair. The probability only orders pairs by their gap."""

    def __init__(self, regressor):
        self.regressor = regressor

    def compare(self, a, b):
        return np.sign(self.probability(a, b) - 0.5)

    def probability(self, a, b):
        bundles, places = np.unique(np.vstack([a, b]), axis=0, return_inverse=True)
        first, second = np.split(self.regressor.predict(bundles)[places.ravel()], 2)
        return norm.cdf(first - second)


def fit(preferences, seed, kind):
    table, scores = preferences.table.astype(float), preferences.block.values
    normal = norm.ppf((rankdata(scores) - 0.5) / len(scores))
    if kind == "trees":
        return Forecast(ExtraTreesRegressor(300, random_state=seed % 2**32).fit(table, normal))
    kernel = ConstantKernel() * RBF(np.full(table.shape[1], 2.0), (0.1, 1e3)) + WhiteKernel(0.1)
    # An item without any effect takes its length scale to the bound, which is no fault.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return Forecast(GaussianProcessRegressor(kernel).fit(table, normal))
