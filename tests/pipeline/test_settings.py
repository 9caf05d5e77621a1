import pytest
import yaml

import robustpref as rp
from robustpref.core.options import validated
from robustpref.pipeline.settings import Settings

from support import ROOT

SCORES = {"file": "x.csv", "score": "s", "best": "highest"}
PAIRS = {"file": "x.csv", "first": "a", "second": "b"}


def read(path):
    return yaml.safe_load((ROOT / path).read_text())


def test_the_config_file_shows_every_setting_at_its_default():
    def keys(section):
        return {k: keys(v) if isinstance(v, dict) else None for k, v in section.items()}

    assert validated(Settings, read("config.yaml")) == Settings()
    assert keys(read("config.yaml")) == keys(Settings().model_dump())


def test_the_papers_config_has_400_data_sets_per_reading():
    sweep = validated(Settings, read("workflow/configs/paper.yaml")).subsets.sweep
    assert len(sweep.cells()) * sweep.replicates == 2 * 2 * 2 * 400


def test_plain_values_are_crossed_and_lone_ones_are_not():
    lists = {"protocol": "pairs", "n_items": 8, "n_preferences": [90, 10], "alpha": [0.2, 0.1]}
    sweep = {**lists, "p": [0.1, {"alone": 0.5}], "t": [12, {"alone": 6}]}
    cells = validated(Settings, {"subsets": {"sweep": sweep}}).subsets.sweep.cells()
    rest = [(0.1, 12, 10), (0.1, 12, 90), (0.5, 12, 90), (0.1, 6, 90)]
    expected = sorted((alpha, *others) for alpha in (0.1, 0.2) for others in rest)
    assert [(c["alpha"], c["p"], c["t"], c["n_preferences"]) for c in cells] == expected


def test_numbers_may_arrive_as_text():
    """As `1e-3` does from YAML, and every nested value from --config."""
    given = {"epsilon": "1e-2", "sweep": {"t": ["6"], "replicates": "2"}}
    subsets = validated(Settings, {"subsets": given}).subsets
    assert (subsets.epsilon, subsets.sweep.values("t"), subsets.sweep.replicates) == (0.01, [6], 2)
    given = {"sweep": "null", "datasets": [SCORES]}
    assert validated(Settings, {"subsets": given}).subsets.sweep is None


@pytest.mark.parametrize(
    ("subsets", "message"),
    [
        ({"sweep": {"alfa": [1]}}, "unknown setting subsets.sweep.alfa; did you mean 'alpha'?"),
        ({"sweep": {"alpha": [0.1, 1.5]}}, "subsets.sweep.alpha[1] is 1.5: should be less than"),
        ({"sweep": {"alpha": [{"alone": 0.2}]}}, "alpha needs a value that is not marked alone"),
        ({"sweep": {"alpha": [{"lone": 0.2}]}}, "subsets.sweep.alpha[0]: should be a number, or"),
        ({"sweep": {"p": []}}, "subsets.sweep.p is empty"),
        ({"sweep": {"p": None}}, "subsets.sweep.p is None: should be a list"),
        ({"sweep": {"t": [1]}}, "subsets.sweep.t[0] is 1"),
        ({"sweep": {"t": [2.5]}}, "subsets.sweep.t[0] is 2.5"),
        ({"sweep": {"n_items": [61]}}, "subsets.sweep.n_items[0] is 61"),
        (
            {"sweep": {"n_items": [3], "n_preferences": [29]}},
            "at n_items 3 there are only 28 pairs",
        ),
        ({"sweep": {"n_items": [12], "n_preferences": [3000]}}, "2,000 alternatives"),
        ({"sweep": {"replicates": True}}, "subsets.sweep.replicates is True: should be a number"),
        ({"sweep": {"protocol": ["pair"]}}, "subsets.sweep.protocol[0] is 'pair'"),
        ({"sweep": [1]}, "subsets.sweep is [1]: should hold settings"),
        ({"sweep": None}, "nothing to run"),
        ({"methods": ["gp", "svm"]}, "subsets.methods[1] is 'svm'"),
        ({"methods": []}, "methods is empty, and there are no own_methods"),
        ({"epsilon": 0}, "subsets.epsilon is 0"),
        ({"gamma": float("nan")}, "subsets.gamma is nan"),
        ({"function_draws": 10_000, "weight_draws": 10_000, "max_terms": 2000}, "too many"),
        ({"datasets": [{"fiel": "x"}]}, "unknown setting subsets.datasets[0].fiel; did you mean"),
        ({"datasets": [{"score": "s"}]}, "subsets.datasets[0].file is required"),
        ({"datasets": [{"file": "x"}]}, "score, or first and second, or choice"),
        ({"datasets": [{"file": "x", "choice": "c", "only": "p"}]}, "only needs respondent"),
        ({"sweep": None, "datasets": [SCORES], "elicitation": {}}, "it needs a sweep"),
        ({"datasets": [SCORES | {"wins": "w"}]}, "wins goes with first"),
        ({"datasets": [SCORES | {"items": ["a", "s"]}]}, "'s' is named twice"),
        ({"datasets": [PAIRS | {"best": "lowest"}]}, "best goes with score"),
        ({"datasets": [PAIRS | {"ties": "t"}]}, "ties needs wins"),
        ({"datasets": [PAIRS | {"first": ["a", "c"], "second": ["b"]}]}, "the same length"),
        ({"datasets": [PAIRS, SCORES]}, "the name 'x' is taken"),
        ({"datasets": [PAIRS], "methods": ["ror_true"]}, "does not apply"),
    ],
)
def test_one_message_names_the_setting(subsets, message):
    with pytest.raises(rp.InputError) as refusal:
        validated(Settings, {"subsets": subsets})
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)
