import ast
import shutil

import pytest

from robustpref.models.options import Options
from robustpref.pipeline.engine import keys
from robustpref.pipeline.plan import Plan
from robustpref.subsets.methods import METHODS, OPTIONS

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


def test_an_option_moves_just_the_methods_that_declare_it():
    usual = {"methods": list(METHODS), "repair": "optimal", "sweep": {"judges": 2}}
    before = paths(plan(**usual))
    for name, option in OPTIONS.items():
        if isinstance(default := option.default, bool | str):
            other = next(
                x
                for x in option.limits.get("choices", [not default])
                if x != usual.get(name, default)
            )
        else:
            other = (
                [0.5] if isinstance(default, tuple) else type(default or 1)((default or 1) * 1.5)
            )
        users = {
            f"predict_{m}"
            for m in METHODS
            if name in METHODS[m].options(dict(Options(repair="optimal")))
        }
        moved = changed(before, paths(plan(**usual | {name: other})))
        assert {stage for stage in moved if stage.startswith("predict_")} == users != set(), name


def test_a_longer_sweep_keeps_its_full_blocks():
    shorter = plan(sweep={"replicates": 25}).blocks.keys()
    assert shorter < plan(sweep={"replicates": 60, "t": [4, 6, 12]}).blocks.keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "addition", "expected"),
    [
        ("src/robustpref/subsets/utility/gp.py", '# A comment.\n"""And a docstring."""', set()),
        ("src/robustpref/subsets/theta/analytic.py", "x = 1", ANALYTIC | SUMMARIES),
        ("src/robustpref/subsets/experiments/synthetic.py", "x = 1", {"data"} | SUMMARIES),
        ("src/robustpref/pages/style.py", "x = 1", {"figures"}),
        ("src/robustpref/models/model.py", "x = 1", set()),
        ("src/robustpref/subsets/methods.py", "x = 1", SUMMARIES - {"costs"}),
        (
            "src/robustpref/subsets/fitted/gaussian.py",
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
