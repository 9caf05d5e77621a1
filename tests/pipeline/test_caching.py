"""What each change reruns, as Snakemake sees it. The code is a copy, so that it can be edited."""

import os
import shutil

import pandas as pd
import pytest

from support import (
    QUICK,
    SWEEP,
    copy_of_the_code,
    every_subset,
    failed_workflow,
    read_metrics,
    run_workflow,
)

pytestmark = pytest.mark.slow
DATASET = {"file": "bundles.csv", "score": "Rating", "best": "highest", "folds": 2}
SUMMARIES = [f"subsets_{name}" for name in ("metrics", "diagnostics", "tables", "figures", "costs")]
SUMMARIES = dict.fromkeys([*SUMMARIES, "manifest", "report"], 1)
SAMPLER = ["theta_ror_analytic", "repair_ror_analytic", "predict_ror_analytic"]
CHAIN = ["gp", "degree", "weights", *SAMPLER]


def config(sweep=(), **subsets):
    sweep = SWEEP | {"t": [6, 12]} | dict(sweep)
    usual = {"sweep": sweep, "datasets": [DATASET], "methods": ["ror_analytic"], **QUICK}
    return {"subsets": usual | subsets, "rankings": None}


def each(stages, times):
    return dict.fromkeys(stages, times)


def shown(folder):
    paths = [*folder.glob("results/tables/*"), *folder.glob("results/figures/*")]
    return {path.name: path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "data").mkdir()
    bundles = pd.DataFrame(every_subset(4).astype(int), columns=[*"abcd"])
    bundles.assign(Rating=bundles @ [1, 2, 4, 8]).to_csv(folder / "data/bundles.csv", index=False)
    run_workflow(folder, config())
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.fixture
def code(tmp_path):
    return copy_of_the_code(tmp_path / "réinstallé ailleurs")


def append(path, text):
    path.write_text(f"{path.read_text()}\n{text}\n")


def test_nothing_a_comment_a_touch_and_a_reinstall_rerun_nothing(folder, code):
    assert not run_workflow(folder, config())
    append(code / "src/robustpref/subsets/utility/gp.py", "# A comment.")
    for path in [*folder.glob("results/cache/**/data.npz"), folder / "data/bundles.csv"]:
        os.utime(path)
    assert not run_workflow(folder, config(), checkout=code)


def test_reordered_values_compute_nothing(folder):
    assert run_workflow(folder, config({"t": [12, 6]}), "-n").keys() <= {"manifest", "report"}


def test_more_replicates_rerun_only_the_last_block(tmp_path):
    def cheap(replicates):
        return config({"t": 12, "replicates": replicates}, datasets=[], methods=["ror_true"])

    run_workflow(tmp_path, cheap(27), "subsets_metrics")
    before = read_metrics(tmp_path)
    jobs = run_workflow(tmp_path, cheap(53), "subsets_metrics")
    assert jobs == each(["generate", "gp", "predict_ror_true"], 2) | {"subsets_metrics": 1}
    pd.testing.assert_frame_equal(read_metrics(tmp_path).head(27), before)


@pytest.mark.parametrize(
    ("sweep", "new_cells"),
    [
        ({"protocol": ["tiers", "pairs"]}, 2),
        ({"n_items": [5, 4]}, 2),
        ({"n_preferences": [30, 60]}, 2),
        ({"alpha": [0.05, 0.1]}, 2),
        ({"p": [0.1, 0.5]}, 2),
        ({"t": [6, 8, 12]}, 1),
    ],
)
def test_one_more_value_runs_only_its_cells(folder, sweep, new_cells):
    jobs = run_workflow(folder, config(sweep), "-n")
    assert jobs == each(["generate", *CHAIN], new_cells) | SUMMARIES


def test_one_more_method_runs_only_itself(folder):
    jobs = run_workflow(folder, config(methods=["gp", "ror_analytic"]), "-n")
    assert jobs - type(jobs)(SUMMARIES) == {"predict_gp": 3}


def test_epsilon_and_the_samplers_code_leave_the_gp(folder, code):
    assert run_workflow(folder, config(epsilon=0.01), "-n") == each(SAMPLER, 3) | SUMMARIES
    append(code / "src/robustpref/subsets/theta/chain.py", "FIXED = True")
    assert run_workflow(folder, config(), "-n", checkout=code) == each(SAMPLER, 3) | SUMMARIES


def test_a_plotting_function_redraws_the_figures_and_the_report(folder, code):
    append(code / "src/robustpref/report/subsets/sweep_figures.py", "FIXED = True")
    jobs = run_workflow(folder, config(), "-n", checkout=code)
    assert jobs == each(["subsets_figures", "manifest", "report"], 1)


def test_a_users_file_reruns_that_data_set(folder):
    append(folder / "data/bundles.csv", "1,1,1,1,9")
    assert run_workflow(folder, config(), "-n") == each(["load", *CHAIN], 1) | SUMMARIES


def test_results_follow_the_config_there_and_back(folder):
    before, metrics = shown(folder), read_metrics(folder)
    (folder / "results/figures/mine.png").write_bytes(b"")
    assert run_workflow(folder, config({"t": 6}, datasets=[])) == SUMMARIES
    assert {name[:-4] for name in shown(folder)} == {
        "figure1",
        "figure2",
        "table2",
        "table3",
        "mine",
    }
    assert len(read_metrics(folder)) == 2

    shutil.rmtree(folder / ".snakemake")
    assert run_workflow(folder, config()) == SUMMARIES
    assert shown(folder) == before | {"mine.png": b""}
    pd.testing.assert_frame_equal(read_metrics(folder), metrics)


def test_another_configs_results_go_even_if_their_half_is_not_asked_for(folder):
    assert run_workflow(folder, config(epsilon=0.01), "rankings") == {"manifest": 1}
    assert not shown(folder)
    assert not (folder / "results/report.html").exists()


def test_a_file_asked_for_by_name_is_this_configs(folder):
    target = "results/subsets/metrics.parquet"
    assert not run_workflow(folder, config(), target)
    assert run_workflow(folder, config({"t": 6}, datasets=[]), target) == {"subsets_metrics": 1}
    assert len(read_metrics(folder)) == 2


def test_pruning_lists_first_and_keeps_what_the_config_uses(folder):
    def cached():
        return {str(path.relative_to(folder)) for path in folder.glob("results/cache/**/*.npz")}

    before, smaller, figures = cached(), config({"t": 6}), shown(folder)
    doomed = {path for path in before if "_t12_" in path}
    assert len(doomed) == 7
    assert doomed <= set(failed_workflow(folder, smaller, "prune").splitlines())
    assert "nothing was deleted" in failed_workflow(folder, config({"t": 12}), "prune")
    assert cached() == before

    run_workflow(folder, smaller, "unused")
    run_workflow(folder, smaller, "prune")
    assert (cached(), shown(folder)) == (before - doomed, figures)
    assert not list(folder.glob("results/**/*_t12_*"))
    assert run_workflow(folder, smaller, "-n") == SUMMARIES
