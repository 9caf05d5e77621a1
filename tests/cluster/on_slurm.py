"""Against the Slurm that ./run starts. The name keeps a plain `pytest` from collecting it."""

import re
import subprocess

import pandas as pd

from support import SWEEP, read_metrics, run_workflow, start_workflow, wait_for

# This cluster has no accounting, and is polled faster than a shared one should be.
SLURM = [
    *("--profile", "profiles/slurm", "--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]
NEEDS_MEMORY = """
import re
import subprocess
import robustpref as rp

def fit(preferences, seed, rate, code):
    assert (rate, code) == (0.01, "7")
    running = ["squeue", "--states=running", "--format=%k %m"]
    if re.search(r"predict_hungry\\S* 1000M", subprocess.check_output(running, text=True)):
        raise MemoryError
    return rp.fit(preferences, "gp", seed=seed)
"""
# Each job plans again, so it must find the same types in this as the main process did.
OWN = "subsets={own_methods: [{name: hungry, file: hungry.py, options: {rate: 1e-2, code: '7'}}]}"
CONFIG = {"subsets": {"sweep": SWEEP, "methods": ["ror_true"]}, "rankings": None}


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_killed_and_resumed_sweep_gives_the_local_metrics(tmp_path):
    local, cluster = tmp_path / "local", tmp_path / "cluster"
    for folder in (local, cluster):
        folder.mkdir()
        (folder / "hungry.py").write_text(NEEDS_MEMORY)
    run_workflow(local, CONFIG, "subsets", "--config", OWN)

    # Leave a job of a killed run in the queue.
    slurm("scontrol", "update", "PartitionName=main", "State=DOWN")
    killed = start_workflow(cluster, CONFIG, *SLURM, "--config", OWN)
    orphan = wait_for(lambda: slurm("squeue", "--noheader", "--format=%i").strip())
    killed.kill()
    killed.wait()
    slurm("scontrol", "hold", orphan)
    slurm("scontrol", "update", "PartitionName=main", "State=UP")

    run_workflow(cluster, CONFIG, *SLURM, "--config", OWN)
    pd.testing.assert_frame_equal(read_metrics(cluster), read_metrics(local), check_exact=True)
    assert (cluster / "results/report.html").exists()
    jobs = slurm("squeue", "--noheader", "--states=all", "--sort=i", "--format=%k %m %T")
    attempts = re.findall(r"rule_predict_hungry\S* (\S+) (\S+)", jobs)
    assert attempts == [("1000M", "FAILED"), ("2000M", "COMPLETED")]

    [data] = cluster.glob("results/cache/**/data.npz")
    written = data.stat().st_mtime_ns
    slurm("scontrol", "release", orphan)
    wait_for(lambda: not slurm("squeue", "--noheader"))
    assert "FAILED" in slurm("squeue", "--states=all", "--format=%T", "--jobs", orphan)
    assert data.stat().st_mtime_ns == written
