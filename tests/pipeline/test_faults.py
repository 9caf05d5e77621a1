"""Interruptions, failures and damage. KILLS=20 in the environment tries that many random kills."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest

from robustpref.pipeline.plan import Plan

from support import (
    ROOT,
    SWEEP,
    copy_of_the_code,
    failed_workflow,
    generated,
    run_workflow,
    start_workflow,
    wait_for,
)

pytestmark = pytest.mark.slow
CONFIG = {"subsets": {"sweep": SWEEP | {"t": [6, 12]}, "methods": ["gp"]}, "rankings": None}
TABLES, METRICS = "subsets_tables", "subsets_metrics"  # Targets that spare drawing the figures.
# It abstains on everything, waits on the cell t = 12 while told to, and fails when told to.
TROUBLE = """
import pathlib, time
import numpy as np

class Silent:
    def compare(self, a, b):
        return np.zeros(len(a))

def fit(preferences, seed):
    if pathlib.Path("fail").exists() and seed == int(pathlib.Path("fail").read_text()):
        raise ZeroDivisionError("the method's own bug")
    while pathlib.Path("hold").exists() and seed == int(pathlib.Path("hold").read_text()):
        pathlib.Path("holding").touch()
        time.sleep(0.05)
    return Silent()
"""
OWN = {"own_methods": [{"name": "trouble", "file": "trouble.py"}]}
TROUBLED = CONFIG | {"subsets": CONFIG["subsets"] | OWN}
SEED = str(generated(replicate=1).seed)


def results(folder):
    """The bytes of the metrics and the tables."""
    names = ["subsets/metrics.parquet", "tables/*"]
    return {
        path.name: path.read_bytes() for name in names for path in folder.glob(f"results/{name}")
    }


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A run without a fault on one core, and the seconds that it took."""
    folder, start = tmp_path_factory.mktemp("clean"), time.monotonic()
    run_workflow(folder, CONFIG, "--cores=1", TABLES)
    assert len(results(folder)) == 5
    return folder, time.monotonic() - start


@pytest.fixture
def folder(clean, tmp_path):
    folder = shutil.copytree(clean[0], tmp_path / "dossier d'été")
    (folder / "trouble.py").write_text(TROUBLE)
    return folder


@pytest.fixture
def hold(folder):
    """Starts a run, and waits until it has finished one block and is stuck in the other."""
    runs = []

    def start(config, *arguments, **options):
        (folder / "hold").write_text(SEED)
        runs.append(start_workflow(folder, config, *arguments, start_new_session=True, **options))
        wait_for(lambda: (folder / "holding").exists() or runs[0].poll() is not None)
        assert runs[0].poll() is None, (folder / "run.log").read_text()
        wait_for(lambda: list(folder.glob("**/*_t6_*/*/predict_tr*.npz")))
        return runs[0]

    yield start
    (folder / "hold").unlink(missing_ok=True)
    for run in runs:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()


@pytest.mark.parametrize("trial", range(int(os.environ.get("KILLS", "4"))))
def test_a_run_killed_at_a_random_moment_resumes_to_the_same_results(clean, tmp_path, trial):
    folder = tmp_path / "dossier d'été"
    folder.mkdir()
    run = start_workflow(folder, CONFIG, TABLES, start_new_session=True)
    time.sleep(np.random.default_rng(trial).uniform(0.1, 0.6) * clean[1])
    match trial % 4:
        case 0:  # Its jobs live on as orphans.
            run.kill()
        case 1:  # The machine is lost.
            os.killpg(run.pid, signal.SIGKILL)
        case 2:  # Ctrl-C.
            os.killpg(run.pid, signal.SIGINT)
        case 3:  # One job, as by the out-of-memory killer.
            wait_for(lambda: run.poll() is not None or kill_a_job(run))
    print("Status of the interrupted run:", run.wait())
    kept = {path: path.stat().st_mtime_ns for path in folder.glob("results/cache/**/*.npz")}
    run_workflow(folder, CONFIG, TABLES)
    assert results(folder) == results(clean[0])
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def kill_a_job(run):
    with suppress(psutil.Error):
        for child in psutil.Process(run.pid).children(recursive=True):
            if "--code" in child.cmdline():
                child.kill()
                return True
    return False


def test_a_second_run_is_refused_but_may_look_at_the_first(folder, hold):
    held = hold(TROUBLED, METRICS)
    assert not results(folder)  # They were the earlier config's.
    assert f"another run is using this folder (process {held.pid}" in failed_workflow(
        folder, TROUBLED
    )

    run_workflow(folder, TROUBLED, "partial")
    partial, mark = folder / "results/partial", "PARTIAL: 1 of 2 subsets blocks have finished."
    metrics = pd.read_parquet(partial / "subsets/metrics.parquet")
    assert (set(metrics["t"]), len(metrics), metrics["partial"].all()) == ({6}, 4, True)
    for name in ("report.html", "tables/table2.tex", "tables/table2.csv", "manifest.json"):
        assert mark in (partial / name).read_text()
    assert (partial / "figures/figure1.txt").read_text().startswith(mark)
    assert not results(folder)

    (folder / "hold").unlink()
    assert held.wait() == 0


def test_a_killed_run_resumes_under_the_users_own_profile_and_keeps_an_orphans_work(folder, hold):
    (folder / "profiles/default").mkdir(parents=True)
    (folder / "profiles/default/config.yaml").write_text("printshellcmds: true")
    hold(TROUBLED, METRICS).kill()
    (folder / "hold").unlink()
    wait_for(lambda: list(folder.glob("**/*_t12_*/*/predict_trouble*.npz")))
    assert run_workflow(folder, TROUBLED, METRICS) == {METRICS: 1}
    assert "Shell command:" in (folder / "run.log").read_text()


def test_as_a_module_it_locks_resumes_and_follows_the_config(folder, hold):
    """The Snakefile is the manual's, run by Snakemake with no profile, on a wheel's layout."""
    code = copy_of_the_code(folder / "code")
    (code / "src").rename(folder / "src")
    code.rename(folder / "src/robustpref/_workflow")
    page = (ROOT / "docs/long-runs.md").read_text()
    snakefile = re.search(r"```snakemake\n(.*?)```", page, re.S)[1]
    own_handler = "onsuccess:\n    print('Their handler ran.')\n"
    (folder / "Snakefile").write_text(f"{snakefile}\n{own_handler}")
    config, theirs = {"robustpref": TROUBLED, "theirs": 1}, {"checkout": folder}

    held = hold(config, **theirs)
    assert not results(folder)  # They were the earlier config's.
    assert "another run is using" in failed_workflow(folder, config, "rp_prune", **theirs)
    held.kill()
    (folder / "hold").unlink()  # The orphan finishes a file that Snakemake holds to be incomplete.
    wait_for(lambda: list(folder.glob("**/*_t12_*/*/predict_trouble*.npz")))

    jobs = run_workflow(folder, config, **theirs)
    assert jobs.keys() == {f"rp_{METRICS}", f"rp_{TABLES}", "copy_table"}
    assert "Their handler ran." in (folder / "run.log").read_text()
    assert "trouble" in (folder / "paper/table2.csv").read_text()

    (folder / "Snakefile").write_text(
        snakefile.replace("    config:", "    prefix: 'x'\n    config:")
    )
    assert "set experiment in its config" in failed_workflow(folder, config, **theirs)


def test_an_orphaned_summary_cannot_overwrite_a_later_run(folder):
    [manifest] = [s for s in Plan(CONFIG, ROOT / "scripts").summaries if s.name == "manifest"]
    command = [sys.executable, manifest.script, "{}", "--outputs", *manifest.outputs]
    (folder / "results/manifest.json").write_text("the later run's")
    old = {"ROBUSTPREF_RUN": "earlier"}
    orphan = subprocess.run(
        command, cwd=folder, env=os.environ | old, capture_output=True, text=True
    )
    assert "a later one has taken over" in orphan.stderr
    assert (folder / "results/manifest.json").read_text() == "the later run's"


def test_code_that_changes_during_a_run_writes_nothing_under_the_old_key(folder):
    (folder / "trouble.py").write_text(TROUBLE + "\nopen(__file__, 'a').write('x = 1\\n')\n")
    assert "the code changed after the run began" in failed_workflow(
        folder, TROUBLED, "--cores=1", METRICS
    )
    assert len(list(folder.glob("**/predict_trouble*.npz"))) == 1


def test_a_failing_data_set_is_named_and_can_be_rerun_alone(folder):
    (folder / "fail").write_text(SEED)
    lines = failed_workflow(folder, TROUBLED, METRICS).splitlines()
    [place] = [i for i, line in enumerate(lines) if line.startswith("In the data set")]
    assert "t=12, noise=0.0, judges=1, disagreement=0.0, replicate=1" in lines[place]
    assert lines[-3].startswith("  predict_trouble on dataset=synthetic")
    assert lines[-3].endswith("t=12, noise=0.0, judges=1, disagreement=0.0, replicate=1")
    assert "run the target partial" in lines[-1]
    [finished] = folder.glob("**/predict_trouble*.npz")
    assert "_t6_" in finished.parts[-3]

    def alone():
        return subprocess.run(
            lines[place + 1], shell=True, cwd=folder, capture_output=True, text=True
        )

    assert "the method's own bug" in alone().stderr
    (folder / "fail").unlink()
    assert "No failure" in alone().stdout


def test_a_write_that_runs_out_of_room_leaves_no_file(tmp_path):
    [block] = Plan({"subsets": {"sweep": SWEEP}}, ROOT / "scripts").subsets.blocks.values()
    command = [sys.executable, ROOT / "scripts/subsets/generate.py", json.dumps(block.settings)]
    job = subprocess.run(
        [*command, "--outputs", tmp_path / "data.npz"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (job.returncode, job.stderr) == (
        2,
        "robustpref: File too large. Make room, and run again\n",
    )
    assert not list(tmp_path.iterdir())


def test_a_damaged_file_is_named_with_a_remedy_that_works(clean, folder):
    [file] = folder.glob("results/cache/**/*_t6_*/*/predict_gp-*.npz")
    file.write_bytes(file.read_bytes()[:-50])
    name = str(file.relative_to(folder))
    assert name in failed_workflow(folder, CONFIG, "verify")
    (folder / "results/subsets/metrics.parquet").unlink()
    assert f"{name} is damaged. Delete it and run again" in failed_workflow(folder, CONFIG, METRICS)
    file.unlink()
    assert run_workflow(folder, CONFIG, METRICS)["predict_gp"] == 1
    assert results(folder) == results(clean[0])
