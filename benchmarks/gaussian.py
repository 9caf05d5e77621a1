"""The Gaussian process's grid search, against a dense Newton fit from zero at each point."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measuring import Line, agree, timed
from benchmarks.settings import paper_trial
from robustpref.models.options import Options
from robustpref.subsets.utility.gp import Posterior, fit_gp

from oracles.literal import dense_gp


def run() -> Iterator[Line]:
    preferences, grids = paper_trial().preferences, (Options().gp_noises, Options().gp_kernels)
    process, ours = timed(lambda: fit_gp(preferences, *grids), repeats=3)
    dense, theirs = timed(lambda: dense_gp(preferences, *grids), repeats=3)
    agree((process.noise, process.kernel) == (dense.noise, dense.kernel), "σ_f and k")
    agree(np.allclose(Posterior(preferences, process).mean, dense.mean, atol=1e-4), "the mode")
    work = f"The GP's grid search, {len(preferences.alternatives)} alternatives"
    yield Line(work, ours, "Dense Newton from zero", theirs, 4)
