"""Through Snakemake, as users run it."""

import copy
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

import robustpref as rp
from robustpref.subsets.metrics import COUNTS, confusion

from support import (
    FITTED_METHODS,
    QUICK,
    ROOT,
    every_subset,
    generated,
    public_file,
    robustpref,
    run_workflow,
)

SWEEP = {"protocol": ["pairs"], "n_items": [5], "n_preferences": [60], "alpha": [0.1], "p": [0.1]}
DATASET = {"file": "my {bundles}.csv", "name": "l'été $1", "score": "Rating", "best": "highest"}
CONFIG = {
    "subsets": {
        "sweep": SWEEP | {"t": [6, 12], "replicates": 2},
        "datasets": [DATASET | {"folds": 2}],
        **QUICK,
    },
    "rankings": None,
}
SUMMARIES = dict.fromkeys(["metrics", "diagnostics", "tables", "figures"], 1)


def read_metrics(folder):
    return pd.read_parquet(folder / "results/subsets/metrics.parquet")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "dossier d'été"
    (folder / "data").mkdir(parents=True)
    bundles = pd.DataFrame(every_subset(4).astype(int), columns=["=1+1", "a_b", "$x^$", "50%"])
    bundles["Rating"] = bundles @ [1, 2, 4, 8] - 11 * bundles["a_b"] * bundles["50%"]
    bundles.to_csv(folder / "data" / DATASET["file"], index=False)
    run_workflow(folder, CONFIG)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def test_there_is_a_row_per_data_set_and_method(finished):
    metrics = read_metrics(finished)
    assert metrics["dataset"].value_counts().to_dict() == {"synthetic": 24, DATASET["name"]: 10}
    synthetic = metrics[metrics["dataset"] == "synthetic"]
    assert (synthetic[list(COUNTS)].sum(axis=1) == 100).all()
    assert not metrics.loc[metrics["method"] == "ror_true", ["BW", "WB"]].any(axis=None)


@pytest.mark.parametrize("method", FITTED_METHODS)
def test_the_pipeline_and_fit_agree(finished, method):
    trial, here = generated(replicate=1), f"t == 12 and replicate == 1 and method == '{method}'"
    model = rp.fit(trial.preferences, method, seed=trial.seed, **QUICK)
    verdicts = model.compare(trial.questions.a, trial.questions.b)
    [row] = read_metrics(finished).query(here)[list(COUNTS)].to_dict("records")
    assert row == confusion(verdicts, trial.questions.answers)
    if method in ("ror_map", "ror_analytic"):
        terms = pd.read_parquet(finished / "results/subsets/terms.parquet").query(here)
        shown = ["probability", "weight"]
        np.testing.assert_allclose(terms.loc[terms["selected"], shown], model.terms()[shown])


def test_a_files_interactions_appear_by_name(finished):
    terms = pd.read_csv(finished / "results/tables/interactions.csv")
    assert terms.query("size == 2 and weight < -0.3")["term"].unique().tolist() == ["{a_b, 50%}"]
    assert r"\{a\_b, 50\%\}" in (finished / "results/tables/interactions.tex").read_text()


def test_a_touch_repeats_nothing_and_an_edit_repeats_that_file(folder):
    file = folder / "data" / DATASET["file"]
    file.touch()
    assert not run_workflow(folder, CONFIG, "--dry-run")
    file.write_text(file.read_text() + "1,1,1,1,9\n")
    jobs = run_workflow(folder, CONFIG, "--dry-run")
    assert (jobs["load"], jobs["generate"], jobs["gp"]) == (1, 0, 1)


def test_results_follow_the_config_there_and_back(folder):
    before, smaller = read_metrics(folder), copy.deepcopy(CONFIG)
    smaller["subsets"] |= {"datasets": [], "methods": ["gp"], "sweep": SWEEP | {"t": 6}}
    smaller["subsets"]["sweep"]["replicates"] = 2
    (folder / "results/figures/mine.png").touch()
    assert run_workflow(folder, smaller) == SUMMARIES
    figures = {path.stem for path in (folder / "results/figures").iterdir()}
    assert figures == {"figure1", "figure2", "mine"}
    assert len(read_metrics(folder)) == 2

    shutil.rmtree(folder / ".snakemake")
    assert run_workflow(folder, CONFIG) == SUMMARIES
    pd.testing.assert_frame_equal(read_metrics(folder), before)


@pytest.mark.parametrize(
    ("subsets", "message"),
    [
        ({"sweep": {"alpha": [2]}}, "subsets.sweep.alpha[0] is 2"),
        ({"datasets": [DATASET | {"file": "absent.csv"}]}, "cannot read data/absent.csv"),
        ({"datasets": [DATASET | {"score": "Ratng"}]}, "did you mean 'Rating'"),
    ],
)
def test_bad_input_gets_one_message_before_any_job(folder, subsets, message):
    shutil.rmtree(folder / "results")
    (folder / "config.yaml").write_text(yaml.safe_dump({"subsets": subsets}))
    result = robustpref("run", "--cores", "1", cwd=folder)
    assert result.returncode == 2
    assert result.stderr.count(message) == 1
    assert "Traceback" not in result.stderr
    assert not (folder / "results").exists()


def test_the_public_data_runs_with_every_method_that_applies(tmp_path):
    config = yaml.safe_load((ROOT / "workflow/configs/real.yaml").read_text())
    config["data_dir"] = str(public_file("candy-data.csv").parent)
    config["subsets"] |= QUICK
    run_workflow(tmp_path, config)
    tables = tmp_path / "results/tables"
    means = pd.read_csv(tables / "datasets.csv").set_index(["dataset", "method"])
    for name in ("candy", "sound_fields"):
        assert means.loc[name].index.tolist() == FITTED_METHODS
        assert means.loc[(name, "gp"), "correctness"] > 0.6
    cycles = pd.read_csv(tables / "left_out.csv").query("reason.str.contains('cycle')")
    assert set(cycles["dataset"]) == {"candy", "sound_fields"}
    assert "{chocolate, peanutyalmondy}" in set(pd.read_csv(tables / "interactions.csv")["term"])
