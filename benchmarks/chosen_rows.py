"""How many rows that `next` chooses teach as much as 150 random ones, on the largest landscapes.

python -m benchmarks.chosen_rows FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import robustpref as rp

LANDSCAPES = ("bendixsen", "poelwijk", "kehe")
SPLITS, TEST_ROWS = 4, 400
FIRST, BATCH, LAST = 30, 20, 150  # The first rows are random on both sides.


def measure(path, seed):
    frame = pd.read_csv(path).sample(frac=1, random_state=seed)
    scores, table = frame.pop("score").to_numpy(), frame.to_numpy(bool)
    a, b = np.nonzero(scores[:TEST_ROWS, None] > scores[:TEST_ROWS])

    def learn(rows):
        preferences = rp.Preferences.from_scores(table[rows], scores[rows])
        model = rp.fit(preferences, seed=seed, sparse_budget=1)
        return model, np.mean(model.probability(table[a], table[b]) > 0.5)

    pool = np.arange(TEST_ROWS, len(table))
    found = [(path.stem, "random", LAST, learn(pool[:LAST])[1])]
    known = pool[:FIRST]
    while True:
        model, accuracy = learn(known)
        found.append((path.stem, "chosen", len(known), accuracy))
        if len(known) >= LAST:
            return found
        rest = np.setdiff1d(pool, known)
        asked = model.next(BATCH, among=table[rest])
        places = (table[rest] == asked[:, None]).all(axis=2).argmax(axis=1)
        known = np.append(known, rest[places])


if __name__ == "__main__":
    paths = [Path(sys.argv[1]) / f"{name}.csv" for name in LANDSCAPES]
    found = Parallel(-1)(delayed(measure)(path, seed) for path in paths for seed in range(SPLITS))
    rows = [row for own in found for row in own]
    table = pd.DataFrame(rows, columns=["data", "kind", "rows", "accuracy"])
    print(table.pivot_table("accuracy", "data", ["kind", "rows"]).round(3).to_string())
