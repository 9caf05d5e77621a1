"""Swept settings, and users' own generators, metrics and rankers, without Snakemake."""

from collections import Counter
from functools import partial

import pytest

import robustpref as rp
from robustpref.core.options import validated
from robustpref.labels.experiments.trials import Task, split
from robustpref.pipeline.engine import keys
from robustpref.pipeline.own_code import own_scores
from robustpref.pipeline.plan import Plan
from robustpref.pipeline.rankings.own_methods import own_predictions
from robustpref.pipeline.settings import Settings
from robustpref.pipeline.subsets.own_generators import own_utility

from support import ROOT, SWEEP, generated, ranking_task


def files(half, **settings):
    config = {"subsets": None, "rankings": None, half: settings}
    return set(Plan(config, ROOT / "scripts").files())


def stages(paths):
    return Counter(path.rpartition("/")[2].partition("-")[0] for path in paths)


@pytest.mark.parametrize(
    ("lists", "added"),
    [
        ({"gp_threshold": [0.65, 0.5, "0.5"]}, "predict_gp"),
        ({"burn_in": [200, 9]}, "theta_ror_map repair_ror_map predict_ror_map predict_svc"),
        ({"svc_c": [1, 2], "gp_threshold": [0.65, 0.5]}, "predict_gp predict_svc"),
        ({"svc_c": [1, 2], "svc_theta": ["ror_map", "ror_analytic"]}, "predict_svc " * 3),
        ({"repair_seconds": [10, 1], "max_error": [0.05, 0.1]}, ""),
    ],
)
def test_a_list_adds_only_the_stages_that_depend_on_it(lists, added):
    before, after = files("subsets", sweep=SWEEP), files("subsets", sweep=SWEEP, **lists)
    assert before <= after
    assert stages(after - before) == Counter(added.split())


def test_a_grid_is_swept_by_a_list_of_lists():
    one = files("subsets", sweep=SWEEP, methods="gp", gp_noises=[0.1, 1])
    two = files("subsets", sweep=SWEEP, methods="gp", gp_noises=[[1, 0.1], [0.3]])
    assert stages(two - one) == {"gp": 1, "predict_gp": 1}
    plain = {"datasets": "derived_iris", "methods": ["nearest", "linear"], "perturbed_methods": []}
    added = files("rankings", **plain, draws=[200, 9]) - files("rankings", **plain)
    assert stages(added) == {"cut_nearest_sampled": 1, "cut_linear_sampled": 1}


def test_the_lists_survive_the_manifest():
    config = {"subsets": {"min_difference": [None, 0.2]}, "rankings": {"neighbours": [[5], [7, 9]]}}
    settings = validated(Settings, config)
    assert validated(Settings, settings.model_dump(mode="json")) == settings
    assert settings.subsets.axes == {"min_difference": (None, 0.2)}


OWN = {"name": "mine", "file": "mine.py"}


@pytest.mark.parametrize(
    ("subsets", "message"),
    [
        ({"gp_threshold": [0.6, 2]}, "subsets.gp_threshold is 2"),
        ({"gp_threshold": []}, "gp_threshold is empty"),
        ({"sweep": {"generator": "author"}}, "did you mean 'authors'"),
        ({"own_generators": [OWN | {"name": "paper"}]}, "'paper' is kept"),
        ({"own_metrics": [OWN | {"name": "recall"}]}, "'recall' is kept"),
        ({"own_methods": [OWN | {"options": {"k": 1}, "sweep": {"k": [2]}}]}, "'k' under sweep"),
        ({"own_methods": [OWN | {"name": "f", "sweep": {"score": [2]}}]}, "'f_score' is taken"),
        ({"tested_metrics": "fscore"}, "did you mean 'f_score'"),
    ],
)
def test_one_message_names_the_setting(subsets, message):
    with pytest.raises(rp.InputError, match=message):
        validated(Settings, {"subsets": subsets})


def test_an_edit_reruns_only_what_rests_on_that_file(tmp_path):
    def planned(name, code):
        (path := tmp_path / f"{name}.py").write_text(code)
        sweep = SWEEP | {"generator": ["paper", "mine"]}
        return files(
            "subsets", sweep=sweep, methods="gp", own_generators=[OWN | {"file": str(path)}]
        )

    first = planned("a", "x = 1")
    assert planned("b", "x = 1  # A comment.") == first
    assert stages(planned("c", "x = 2") - first) == {"data.npz": 1, "gp": 1, "predict_gp": 1}


def with_generator(tmp_path, body, **options):
    (path := tmp_path / "mine.py").write_text(f"def generate(n_items, rng, p, k=0): return {body}")
    return generated(generator="mine", own_utility=partial(own_utility, path, options))


@pytest.mark.parametrize(
    "body",
    [
        "{0: 1, 1: p, (0, 2): k}",
        "lambda rows: 7 + rows[:, :2] @ [1, p] + k * rows[:, 0] * rows[:, 2]",
    ],
)
def test_a_utility_may_be_terms_or_a_function(tmp_path, body):
    trial = with_generator(tmp_path, body, k=-3)
    assert trial.true_weights == pytest.approx([1, 0.1, 0, 0, 0, -3])
    assert trial.true_theta[5].tolist() == [1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("[1, 2]", {}, "must return a function of rows, or a dict"),
        ("{(0, 5): 1}", {}, "items count from 0 to 4"),
        ("{0: float('nan')}", {}, "the weight nan"),
        ("{0: 0}", {}, "all bundles are equal"),
        ("lambda rows: rows", {}, "a finite number for each of 32 rows"),
        ("{0: 1}", {"j": 1}, "unexpected keyword argument 'j'"),
    ],
)
def test_a_generator_that_breaks_the_contract(tmp_path, body, options, message):
    with pytest.raises(rp.InputError, match=message):
        with_generator(tmp_path, body, **options)


def test_a_metric_must_give_a_number(tmp_path):
    (path := tmp_path / "mine.py").write_text("def score(truth): return truth")
    with pytest.raises(rp.InputError, match="the metric mine must give one finite number"):
        own_scores([{"name": "mine", "path": path, "options": {}}], verdicts=[1], truth=[1])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("", "a method predict"),
        ("predict=lambda X: X", r"in the shape \(10, 4\)"),
        ("predict=lambda X: ranks[:10] - 1", "the ranks from 1 to 4"),
        ("predict=lambda X: ranks[:10], predict_strengths=lambda X: -ranks[:10]", "positive"),
        (
            "predict=lambda X: ranks[:10], critical_betas=lambda X: np.zeros((10, 4, 4))",
            "one order",
        ),
    ],
)
def test_a_ranker_that_breaks_the_contract(tmp_path, members, message):
    code = f"import types, numpy as np\ndef fit(ranks): return types.SimpleNamespace({members})"
    (path := tmp_path / "mine.py").write_text(code)
    task = Task("task", *ranking_task(size=20))
    how = {"perturbation": "none", "probability": 0, "training_share": 1}
    with pytest.raises(rp.InputError, match=message):
        own_predictions(path, {}, task, next(split(task, folds=2, repeat=0, seed=0, **how)))


def test_editing_a_metric_reruns_the_summaries_and_no_stage(tmp_path):
    plans = []
    for name in "ab":
        (path := tmp_path / "mine.py").write_text(f"{name} = 1")
        keys.code_key.cache_clear(), keys._own_code.cache_clear(), keys._read.cache_clear()
        subsets = {"sweep": SWEEP, "methods": "gp", "own_metrics": [OWN | {"file": str(path)}]}
        plan = Plan({"subsets": subsets, "rankings": None}, ROOT / "scripts")
        plans.append((plan.files(), plan.summaries[0].outputs))
    assert plans[0][0] == plans[1][0]
    assert plans[0][1] != plans[1][1]
