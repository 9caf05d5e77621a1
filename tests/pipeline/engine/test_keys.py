import ast
import shutil

import pytest

from robustpref.options import METHODS, Options
from robustpref.pipeline.engine import keys
from robustpref.pipeline.plan import Plan

from support import ROOT

ANALYTIC = {"theta_ror_analytic", "repair_ror_analytic", "predict_ror_analytic"}
SAMPLED = {"draws", "theta_ror_map", "repair_ror_map", "predict_ror_map", "predict_svc"}
SUMMARIES = {"metrics", "diagnostics", "tables", "figures", "costs"}


def plan(root=ROOT, **subsets):
    return Plan({"subsets": subsets, "rankings": None}, root / "scripts").subsets


def paths(plan):
    summaries = {s.name.removeprefix("subsets_"): s.outputs for s in plan.summaries}
    return {"data": set(plan.blocks), **{s.name: s.output for s in plan.stages}, **summaries}


def changed(before, after):
    return {name for name in after if after[name] != before.get(name)}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"epsilon": 0.01}, ANALYTIC | SAMPLED | SUMMARIES),
        ({"analytic_steps": 5}, ANALYTIC | SUMMARIES),
        ({"gp_threshold": 0.7}, {"predict_gp", "metrics", "tables", "figures", "costs"}),
        ({"sweep": {"replicates": 30}}, {"data"} | SUMMARIES),
        ({"sweep": {"n_preferences": [450, 300, 150, 50, 50]}}, set()),
        ({"methods": ["gp", "svc", "ror_true", "ror_degree", "ror_analytic", "ror_map"]}, set()),
    ],
)
def test_a_setting_moves_only_what_rests_on_it(change, expected):
    assert changed(paths(plan()), paths(plan(**change))) == expected


def test_every_option_reaches_a_stage():
    stages = plan(methods=METHODS, repair="optimal").stages
    reached = {option for stage in stages for option in stage.settings}
    assert reached - {"interactions"} == Options.model_fields.keys() - {"svc_theta"}
    assert "predict_svc" in changed(paths(plan()), paths(plan(svc_theta="ror_analytic")))


def test_a_longer_sweep_keeps_its_full_blocks():
    shorter = plan(sweep={"replicates": 25}).blocks.keys()
    assert shorter < plan(sweep={"replicates": 60, "t": [4, 6, 12]}).blocks.keys()


@pytest.mark.parametrize(
    ("file", "addition", "expected"),
    [
        ("src/robustpref/subsets/utility/gp.py", '# A comment.\n"""And a docstring."""', set()),
        ("src/robustpref/subsets/theta/analytic.py", "x = 1", ANALYTIC | SUMMARIES),
        ("src/robustpref/subsets/experiments/synthetic.py", "x = 1", {"data"} | SUMMARIES),
        ("src/robustpref/report/common/style.py", "x = 1", {"figures"}),
        ("src/robustpref/model.py", "x = 1", set()),
        (
            "scripts/subsets/predict_gp.py",
            "x = 1",
            {"predict_gp", "metrics", "tables", "figures", "costs"},
        ),
    ],
)
def test_code_moves_only_what_imports_it(tmp_path, monkeypatch, file, addition, expected):
    before = paths(plan())
    for folder in ("src", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with (tmp_path / file).open("a") as source:
        source.write(f"\n{addition}\n")
    monkeypatch.setattr(keys, "_SOURCE_ROOT", tmp_path / "src")
    assert changed(before, paths(plan(tmp_path))) == expected


def test_the_canonical_form_is_the_same_on_every_python():
    source = "class A:\n  def f(self, *, x=None): return f'{x!r:{0}>{1}} é' 'b', {**x}, x[1:]"
    assert keys.digest(keys.canonical(ast.parse(source))) == "60f8b4166fc6"
