"""What each change reruns, and what it leaves alone. The code is a copy, so that it can be edited.

A job runs when its output is missing. So most cases need only the plan and empty stand-ins for a
run's files, and one of them checks that Snakemake sees it that way too.
"""

import os
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import robustpref as rp
from robustpref.pipeline import upkeep
from robustpref.pipeline.plan import Plan

from support import ROOT, SWEEP, copy_of_the_code, every_subset, read_metrics, run_workflow

pytestmark = pytest.mark.slow
DATASET = {"file": "bundles.csv", "score": "Rating", "best": "highest", "folds": 2}
SUMMARIES = [f"subsets_{name}" for name in ("metrics", "diagnostics", "tables", "figures", "costs")]
SUMMARIES = dict.fromkeys([*SUMMARIES, "manifest", "report"], 1)
SAMPLER = ["theta_ror_analytic", "repair_ror_analytic", "predict_ror_analytic"]
CHAIN = ["gp", "degree", "weights", *SAMPLER]


def config(sweep=(), **subsets):
    sweep = SWEEP | {"t": [6, 12]} | dict(sweep)
    usual = {"sweep": sweep, "datasets": [DATASET], "methods": ["ror_analytic"]}
    return {"subsets": usual | subsets, "rankings": None}


def cheap(sweep=(), **subsets):
    """For the runs that are real."""
    return config({"t": 12} | dict(sweep), methods=["gp"], **subsets)


def plan(settings):
    return Plan(settings, ROOT / "scripts")


def each(stages, times):
    return dict.fromkeys(stages, times)


def shown(folder):
    paths = [*folder.glob("results/tables/*"), *folder.glob("results/figures/*")]
    return {path.name: path.read_bytes() for path in paths}


def write_bundles(folder):
    (folder / "data").mkdir()
    bundles = pd.DataFrame(every_subset(4).astype(int), columns=[*"abcd"])
    bundles.assign(Rating=bundles @ [1, 2, 4, 8]).to_csv(folder / "data/bundles.csv", index=False)
    return folder


def pretend_to_run(settings):
    """Every file is older than those that it rests on, as it may be after a copy."""
    planned = plan(settings)
    tasks = []
    if half := planned.rankings:
        tasks = [half.task_of(block) for block in half.blocks]
    for age, path in enumerate(
        map(Path, dict.fromkeys(tasks + planned.files() + planned.targets()))
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path, (10**9 - age, 10**9 - age))


def would_run(settings):
    planned = plan(settings)
    stages = [
        path.stem.partition("-")[0] for path in map(Path, planned.files()) if not path.exists()
    ]
    return Counter(stages + [s.name for s in planned.summaries if not Path(s.outputs[-1]).exists()])


@pytest.fixture
def pretended(tmp_path, monkeypatch):
    monkeypatch.chdir(write_bundles(tmp_path))
    pretend_to_run(config())
    return tmp_path


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = write_bundles(tmp_path_factory.mktemp("finished"))
    run_workflow(folder, cheap())
    return folder


@pytest.fixture
def folder(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "copy"))
    return tmp_path / "copy"


def append(path, text):
    path.write_text(f"{path.read_text()}\n{text}\n")


def test_dates_count_for_nothing_in_either_half(pretended):
    both = config() | {"rankings": {"datasets": ["derived_wine"], "methods": ["nearest"]}}
    pretend_to_run(both)
    assert not run_workflow(pretended, both, "-n")


def test_a_change_to_the_code_reruns_only_what_it_reaches(pretended):
    code = copy_of_the_code(pretended / "réinstallé ailleurs")
    package = code / "src/robustpref"
    append(package / "subsets/utility/gp.py", "# A comment, which changes nothing.")
    append(package / "pipeline/report/subsets/sweep_figures.py", "FIXED = True")
    jobs = run_workflow(pretended, config(), "-n", checkout=code)
    assert jobs == each(["subsets_figures", "manifest", "report"], 1)

    append(package / "subsets/theta/chain.py", "FIXED = True")
    assert run_workflow(pretended, config(), "-n", checkout=code) == each(SAMPLER, 3) | SUMMARIES


def test_a_touch_a_move_and_a_reinstall_rerun_nothing_after_a_real_run(folder, tmp_path):
    code = copy_of_the_code(tmp_path / "réinstallé ailleurs")
    for path in [*folder.glob("results/cache/**/data.npz"), folder / "data/bundles.csv"]:
        os.utime(path)
    assert not run_workflow(folder, cheap(), checkout=code)


def test_reordered_values_compute_nothing(pretended):
    assert would_run(config({"t": [12, 6]})).keys() <= {"manifest", "report"}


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
def test_one_more_value_runs_only_its_cells(pretended, sweep, new_cells):
    assert would_run(config(sweep)) == each(["data", *CHAIN], new_cells) | SUMMARIES


def test_one_more_method_runs_only_itself(pretended):
    jobs = would_run(config(methods=["gp", "ror_analytic"]))
    assert jobs - Counter(SUMMARIES) == {"predict_gp": 3}


def test_epsilon_leaves_the_gp(pretended):
    assert would_run(config(epsilon=0.01)) == each(SAMPLER, 3) | SUMMARIES


def test_a_users_file_reruns_that_data_set(pretended):
    append(pretended / "data/bundles.csv", "1,1,1,1,9")
    assert would_run(config()) == each(["data", *CHAIN], 1) | SUMMARIES


def test_snakemake_runs_what_is_missing_and_no_more(pretended):
    append(pretended / "data/bundles.csv", "1,1,1,1,9")
    changed = config({"t": [12, 8, 6]}, methods=["gp", "ror_analytic"], epsilon=0.01)
    jobs = run_workflow(pretended, changed, "-n")
    assert jobs == would_run(changed) - Counter(data=2) + Counter(generate=1, load=1)


def test_more_replicates_rerun_only_the_last_block(pretended):
    pretend_to_run(config({"t": 12, "replicates": 27}))
    jobs = would_run(config({"t": 12, "replicates": 53}))
    assert jobs == each(["data", *CHAIN], 2) | SUMMARIES


def test_results_follow_the_config_there_and_back(folder):
    before, metrics = shown(folder), read_metrics(folder)
    (folder / "results/figures/mine.png").write_bytes(b"")
    jobs = run_workflow(folder, cheap(datasets=[]), "subsets_tables")
    assert jobs == each(["subsets_metrics", "subsets_diagnostics", "subsets_tables"], 1)
    assert {name[:-4] for name in shown(folder)} == {"table2", "table3", "mine"}
    assert len(read_metrics(folder)) == 2

    shutil.rmtree(folder / ".snakemake")
    assert run_workflow(folder, cheap()) == SUMMARIES
    assert shown(folder) == before | {"mine.png": b""}
    pd.testing.assert_frame_equal(read_metrics(folder), metrics)


def test_another_configs_results_go_even_if_their_half_is_not_asked_for(folder):
    assert run_workflow(folder, cheap(gp_threshold=0.8), "rankings") == {"manifest": 1}
    assert not shown(folder)
    assert not (folder / "results/report.html").exists()


@pytest.mark.parametrize("gone", [["cache"], ["cache", ".written.json"]])
def test_another_configs_results_go_though_the_cache_was_deleted(folder, gone):
    shutil.rmtree(folder / "results/cache")
    for name in gone[1:]:  # Then only the names that the new config uses are known.
        (folder / "results" / name).unlink()
    run_workflow(folder, cheap(datasets=[], gp_threshold=0.8), "manifest")
    assert not list(folder.glob("results/subsets/*"))
    assert not {"figure1.pdf", "table2.csv"} & shown(folder).keys()
    assert bool(shown(folder)) == (len(gone) > 1)


def test_this_configs_results_outlast_the_cache(folder):
    before = shown(folder)
    shutil.rmtree(folder / "results/cache")
    run_workflow(folder, cheap(), "manifest")
    assert shown(folder) == before


def test_a_file_asked_for_by_name_is_this_configs_each_time(folder):
    """The third time, Snakemake has a record of this very job."""
    target = "results/subsets/metrics.parquet"
    assert not run_workflow(folder, cheap(), target)
    for datasets, rows in [([], 2), ([DATASET], 4), ([], 2)]:
        assert run_workflow(folder, cheap(datasets=datasets), target) == {"subsets_metrics": 1}
        assert len(read_metrics(folder)) == rows


def test_a_named_experiment_shares_the_cache_and_keeps_its_own_results(folder):
    before, metrics = shown(folder), read_metrics(folder).query("dataset == 'synthetic'")
    named = cheap({"replicates": 3}) | {"experiment": "current"}  # Also a folder of the cache.
    own = shutil.copytree(  # Its stamps name the files of the experiment without a name.
        folder / "results/cache/current", folder / "results/experiments/current/cache/current"
    ).parents[1]
    jobs = run_workflow(folder, named)
    assert jobs == each(["generate", "gp", "predict_gp"], 1) | SUMMARIES
    assert (own / "report.html").exists()
    assert shown(folder) == before
    assert not would_run(cheap())
    more = pd.read_parquet(own / "subsets/metrics.parquet").query("dataset == 'synthetic'")
    assert len(more) == 3  # And a further replicate changes none before it.
    pd.testing.assert_frame_equal(*(m.head(2).reset_index(drop=True) for m in (more, metrics)))

    run_workflow(folder, cheap(datasets=[]), "manifest")
    assert not shown(folder)
    assert not would_run(named)
    assert (own / "tables/table2.csv").exists()


def cached():
    return set(map(str, Path("results/cache").rglob("*.npz")))


def test_pruning_lists_first_and_keeps_what_the_config_uses(folder, capsys):
    before, smaller, figures = cached(), cheap(), shown(folder)
    smaller["subsets"]["sweep"] = None
    doomed = {path for path in before if "_t12_" in path}
    assert len(doomed) == 3
    for other in (smaller, cheap(datasets=[])):
        with pytest.raises(rp.InputError, match="nothing was deleted"):
            upkeep.prune(plan(other))
    assert doomed <= set(capsys.readouterr().out.splitlines())
    assert cached() == before

    run_workflow(folder, smaller, "prune")
    assert (cached(), shown(folder)) == (before - doomed, figures)
    assert not list(folder.glob("results/**/*_t12_*"))
    assert would_run(smaller) == SUMMARIES


def test_pruning_keeps_what_another_experiment_needs_until_its_folder_goes(folder, capsys):
    def prune(settings):
        upkeep.unused(plan(settings))
        upkeep.prune(plan(settings))
        return capsys.readouterr().out

    before, smaller = cached(), cheap(datasets=[])
    assert "the results in results/ rest on them: 3 files" in prune(smaller | {"experiment": "a"})
    run_workflow(folder, cheap() | {"experiment": "b"}, "manifest")
    assert "the results in results/experiments/b/ rest on them: 3 files" in prune(smaller)
    assert cached() == before

    shutil.rmtree(folder / "results/experiments/b")
    prune(smaller)
    assert cached() == set(plan(smaller).files())
