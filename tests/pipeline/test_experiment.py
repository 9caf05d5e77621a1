"""The tutorial on experiments, as it is written."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

import robustpref as rp
from robustpref.subsets.experiments.names import COUNTS

from support import ROOT, every_subset, run_workflow

pytestmark = pytest.mark.slow
PAGE = (ROOT / "docs/experiment.md").read_text()
CONFIG = yaml.safe_load(re.search("```yaml\n(.*?)```", PAGE, re.S)[1])
BUNDLES = pd.DataFrame(every_subset(4).astype(int), columns=[*"abcd"]).eval(
    "score = a + 2 * b + 4 * c"
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """With a file beside the sweep, and each verdict."""
    folder = tmp_path_factory.mktemp("experiment")
    for name, code in re.findall(r"as `(\w+\.py)`.*?```python\n(.*?)```", PAGE, re.S):
        (folder / name).write_text(code)
    BUNDLES.to_csv(folder / "mine.csv", index=False)
    more = {"datasets": [{"file": "mine.csv", "score": "score", "best": "highest", "folds": 2}]}
    subsets = CONFIG["subsets"] | more | {"keep_verdicts": True}
    jobs = run_workflow(folder, CONFIG | {"data_dir": ".", "subsets": subsets})
    assert (jobs["gp"], jobs["predict_gp"], jobs["predict_tally"]) == (3, 6, 9)
    return folder / re.search("a folder of its own, `(.*?)`", PAGE)[1]


def test_it_gives_the_files_that_it_names(results):
    named = re.findall(r"`((?:tables|figures|subsets)/\S+)`", PAGE)
    assert len(named) > 4
    assert all((results / name).exists() for name in named)
    for table in ("table2", "table3", "datasets"):
        assert "tally_margin=0.2" in (results / f"tables/{table}.csv").read_text()
        assert r"tally (margin=0.2)" in (results / f"tables/{table}.tex").read_text()


def test_a_setting_is_a_column_that_other_methods_leave_empty(results):
    metrics = pd.read_parquet(results / "subsets/metrics.parquet").query("generator == 'sated'")
    sizes = metrics.fillna({"gp_threshold": -1, "tally_margin": -1}).value_counts(
        ["method", "gp_threshold", "tally_margin"]
    )
    assert sizes.to_dict() == {
        **{("gp", threshold, -1): 24 for threshold in (0.5, 0.65)},
        **{("tally", -1, margin): 24 for margin in (0, 0.2, 0.6)},
    }
    assert (np.diff(metrics.groupby("tally_margin")["prediction_rate"].mean()) < 0).all()
    right, wrong = metrics["BB"] + metrics["WW"], metrics["BW"] + metrics["WB"]
    np.testing.assert_allclose(metrics["payoff"], (right - 4 * wrong) / 100)


def test_the_tests_take_each_judge_once(results):
    metrics = pd.read_parquet(results / "subsets/metrics.parquet").query("generator == 'sated'")
    scores = metrics.pivot_table("payoff", "replicate", "variant")
    tests = pd.read_csv(results / "tables/tests.csv").query("metric == 'payoff' and data != 'mine'")
    assert len(tests) == 10
    for row in tests.itertuples():
        expected = stats.ttest_rel(scores[row.variant], scores[row.rival_variant]).pvalue
        assert (row.data_sets, row.p_value) == (12, pytest.approx(expected, rel=1e-4))


def test_the_verdicts_add_up_to_the_metrics_and_to_the_librarys(results):
    here = "dataset == 'mine' and gp_threshold == 0.65"
    metrics, pairs = (
        pd.read_parquet(results / f"subsets/{n}.parquet").query(here)
        for n in ("metrics", "verdicts")
    )
    assert pairs.query("verdict == 1")["a_better"].sum() == metrics["BB"].sum()
    preferences = rp.read_preferences(BUNDLES, score="score", best="highest")
    folds = rp.cross_validate(preferences, "gp", folds=2, name="mine")
    assert folds[[*COUNTS]].to_numpy().tolist() == metrics[[*COUNTS]].to_numpy().tolist()
