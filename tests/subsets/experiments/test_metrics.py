from math import isnan

import numpy as np
import pytest

from robustpref.subsets.experiments.metrics import confusion, ratios

ANSWERS = np.array([[9, 2, 3], [4, 5, 6], [7, 8, 1]])


def test_counts_are_named_by_verdict_and_then_truth():
    assert confusion(np.array([1, -1, 0]), ANSWERS) == {
        **{"BB": 9, "BW": 2, "BU": 3},
        **{"WB": 4, "WW": 5, "WU": 6},
        **{"UB": 7, "UW": 8, "UU": 1},
    }


def test_the_five_ratios():
    precision, recall = 14 / 29, 14 / 35
    assert ratios(confusion(np.array([1, -1, 0]), ANSWERS)) == pytest.approx(
        {
            "prediction_rate": 29 / 45,
            "correctness": 14 / 20,
            "precision": precision,
            "recall": recall,
            "f_score": 2 * precision * recall / (precision + recall),
        }
    )


def test_an_undefined_ratio_is_missing():
    silent = ratios(confusion(np.zeros(3), ANSWERS))
    assert {name for name, value in silent.items() if isnan(value)} == {"correctness", "precision"}
    assert silent["f_score"] == silent["recall"] == silent["prediction_rate"] == 0
