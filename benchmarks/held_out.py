"""The error of calibration="held_out" on the ten landscapes, as measured and with added noise.

python -m benchmarks.held_out FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import robustpref as rp
from robustpref.subsets.experiments.metrics import confusion, ratios
from robustpref.subsets.experiments.validation import split

SEED = 1
NOISES = (0.0, 0.3)  # In standard deviations of the scores.


def measure(path, noise):
    whole, rows = rp.read_preferences(path, score="score"), []
    scores = whole.block.values
    scores = scores + noise * scores.std() * np.random.default_rng(SEED).normal(size=len(scores))
    whole = replace(whole, block=replace(whole.block, values=scores))
    for trial in split(whole, path.stem, folds=3, seed=SEED, training_rows=150)[1:]:
        model = rp.fit(trial.preferences, seed=trial.seed, calibration="held_out")
        asked = trial.questions
        shares = ratios(confusion(model.compare(asked.a, asked.b), asked.answers))
        rows.append((noise, path.stem, shares["prediction_rate"], 1 - shares["correctness"]))
    return rows


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.csv"))
    found = Parallel(-1)(delayed(measure)(path, noise) for noise in NOISES for path in paths)
    rows = [row for own in found for row in own]
    table = pd.DataFrame(rows, columns=["noise", "data", "coverage", "error"])
    table = table.groupby(["data", "noise"]).mean().unstack()
    print(pd.concat([table, table.agg(["mean", "max"])]).round(3).to_string())
