"""Where a named experiment writes. test_caching.py runs some."""

import re
from pathlib import Path

import pytest

import robustpref as rp
from robustpref.pipeline.plan import Plan

from support import ROOT, SWEEP


def plan(experiment):
    return Plan({"experiment": experiment, "subsets": {"sweep": SWEEP}}, ROOT / "scripts")


def test_a_name_moves_every_summary_and_no_stage_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    named, plain = plan(2026), plan("null")
    assert named.files() == plain.files()
    assert "results/report.html" in plain.targets()
    for file in map(Path, named.subsets.files()):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    partial = [path for summary in named.partial()[0] for path in summary.outputs]
    assert all(path.startswith("results/experiments/2026/") for path in named.targets())
    assert all(path.startswith("results/experiments/2026/partial/") for path in partial)


@pytest.mark.parametrize("name", ["", "..", "a/b", "{x}", "two words", "a\n", "x" * 61])
def test_a_name_must_suit_a_folder(name):
    with pytest.raises(rp.InputError, match=r"^experiment is .*: should be up to 60 letters"):
        plan(name)


@pytest.mark.parametrize(
    ("done", "drawn"), [([0, 3], []), ([0, 1, 3], ["alpha", "p"]), ([0, 1], ["p"])]
)
def test_a_partial_sweep_draws_only_effects_that_it_can_tell_apart(done, drawn):
    sweep = SWEEP | {"alpha": [0.1, 0.3], "p": [0.1, 0.5]}
    half = Plan({"subsets": {"sweep": sweep}}, ROOT / "scripts").subsets
    blocks = [[*half.blocks.values()][place] for place in done]
    files = [file for summary in half.summarise(blocks, "partial") for file in summary.files]
    assert re.findall(r"sweep_(\w+)\.png", " ".join(files)) == drawn
