import numpy as np
import pandas as pd
import pytest

from robustpref.pipeline.report.rankings.comparisons import abstention_comparison

RUN = {"dataset": "d", "perturbation": "none", "probability": 0, "training_share": 1, "method": "m"}


def curve(abstention, fold, completeness, correctness):
    counts = {"concordant": 100 * np.array(completeness), "discordant": 10}
    points = {"threshold": [0.9, 0.5], "completeness": completeness, "correctness": correctness}
    return pd.DataFrame(
        {**RUN, "repeat": 0, "fold": fold, "abstention": abstention, **points, **counts}
    )


def test_curves_are_compared_at_the_same_mean_completeness_and_never_extended():
    metrics = pd.concat(
        [
            curve("exact", 0, [1, 0.2], [0.6, 1.0]),
            curve("exact", 1, [1, 0.6], [0.4, 0.8]),
            curve("sampled", 0, [1, 0.6], [0.6, 0.6]),
            curve("sampled", 1, [1, 0.6], [0.4, 0.4]),
        ]
    )
    table = abstention_comparison(metrics).set_index(["abstention", "completeness"])
    assert table.loc[("exact", 0.7), ["correctness", "pooled"]].tolist() == pytest.approx(
        [0.7, 0.75]
    )
    assert table.loc[("sampled", 0.7), ["lead", "margin"]].tolist() == pytest.approx([0.2, 0])
    assert table.loc[("sampled", 0.5), ["correctness", "lead"]].isna().all()
