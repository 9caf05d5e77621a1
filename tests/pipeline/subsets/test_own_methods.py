import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

import robustpref as rp
from robustpref.pipeline.engine import keys
from robustpref.pipeline.plan import Plan
from robustpref.pipeline.subsets.own_methods import own_verdicts
from robustpref.subsets.experiments.metrics import COUNTS, confusion

from support import (
    ROOT,
    SWEEP,
    copy_of_the_code,
    every_subset,
    generated,
    read_metrics,
    run_workflow,
)

PAGE = (ROOT / "docs/own-methods.md").read_text()
EXAMPLE, ENTRY = (re.search(f"```{kind}\n(.*?)```", PAGE, re.S)[1] for kind in ("python", "yaml"))


def test_the_documented_example_joins_every_table(tmp_path):
    (tmp_path / "votes.py").write_text(EXAMPLE)
    bundles = pd.DataFrame(every_subset(4).astype(int), columns=[*"abcd"])
    bundles.assign(score=bundles @ [1, 2, 4, 8]).to_csv(tmp_path / "mine.csv", index=False)
    dataset = {"file": "mine.csv", "score": "score", "best": "highest", "folds": 2}
    subsets = yaml.safe_load(ENTRY)["subsets"] | {"sweep": SWEEP, "datasets": [dataset]}
    config = {"data_dir": ".", "subsets": subsets | {"methods": ["ror_true"]}, "rankings": None}
    run_workflow(tmp_path, config)

    for table in ("table2", "table3", "datasets"):
        assert "item_votes" in (tmp_path / f"results/tables/{table}.csv").read_text()
        assert r"item\_votes" in (tmp_path / f"results/tables/{table}.tex").read_text()
    module, trial = {}, generated(replicate=1)
    exec(EXAMPLE, module)
    model = module["fit"](trial.preferences, seed=trial.seed, margin=0.1)
    verdicts = model.compare(trial.questions.a.astype(int), trial.questions.b.astype(int))
    rows = read_metrics(tmp_path).query("method == 'item_votes' and t == 12 and replicate == 1")
    assert rows[list(COUNTS)].to_dict("records") == [confusion(verdicts, trial.questions.answers)]
    assert rows["correctness"].item() > 0.6

    (tmp_path / "votes.py").write_text(EXAMPLE + "FIXED = True\n")
    jobs = run_workflow(tmp_path, config, "-n")
    assert (jobs["predict_item_votes"], jobs["predict_ror_true"], jobs["generate"]) == (2, 0, 0)


@pytest.mark.parametrize(
    ("edited", "addition", "moves"),
    [
        ("mine.py", "# A comment.", False),
        ("unrelated.py", "x = 1", False),
        ("src/robustpref/report/common/style.py", "x = 1", False),
        ("helper.py", "x = 1", True),
        ("kit/deep.py", "x = 1", True),
        ("kit/inner/__init__.py", "x = 1", True),
        ("kit/inner/sibling.py", "x = 1", True),
        ("kit/above.py", "x = 1", True),
        ("beside.py", "x = 1", True),
        ("src/robustpref/rankings/rankers/forest.py", "x = 1", True),
        ("src/robustpref/subsets/utility/gp.py", "x = 1", True),
    ],
)
def test_its_key_follows_what_it_imports(tmp_path, monkeypatch, edited, addition, moves):
    monkeypatch.setattr(keys, "_SOURCE_ROOT", copy_of_the_code(tmp_path) / "src")
    (tmp_path / "kit/inner").mkdir(parents=True)
    sources = {
        "mine.py": "import robustpref as rp\nfrom helper import x\nfrom .beside import y",
        "helper.py": "from kit.inner.leaf import z",
        "kit/__init__.py": "from . import deep",
        "kit/inner/leaf.py": "from .sibling import z\nfrom .. import above",
        **dict.fromkeys(["kit/deep.py", "kit/above.py", "beside.py"], ""),
        **dict.fromkeys(["kit/inner/__init__.py", "kit/inner/sibling.py"], ""),
        "unrelated.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).write_text(source)

    def key():
        keys.code_key.cache_clear()
        keys._read.cache_clear()
        return keys.code_key(tmp_path / "scripts/subsets/predict_own.py", "", tmp_path / "mine.py")

    before = key()
    (tmp_path / edited).write_text(f"{(tmp_path / edited).read_text()}\n{addition}\n")
    assert (key() != before) == moves


@pytest.mark.parametrize(
    ("verdicts", "message"),
    [
        (np.full(100, np.nan), "but gave nan"),
        (np.full(100, 0.7), "but gave 0.7"),
        (np.ones(100, bool), "gave bool"),
        ([1], "each of 100 pairs"),
        (None, "each of 100 pairs"),
    ],
)
def test_a_bad_verdict_is_never_an_abstention(verdicts, message):
    model = SimpleNamespace(compare=lambda a, b: verdicts)
    with pytest.raises(rp.InputError, match=message):
        own_verdicts(lambda preferences, seed: model, generated(), {})


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([{"name": "gp", "file": "broken.py"}], "kept for the package's own"),
        ([{"name": "My method", "file": "broken.py"}], "lower-case letters"),
        ([{"name": "mine", "file": "broken.py"}] * 2, "the same name"),
        ([{"name": "mine", "file": "absent.py"}], "cannot read .*absent.py"),
        ([{"name": "mine", "file": "broken.py"}], "broken.py, line 2"),
    ],
)
def test_refusals(tmp_path, monkeypatch, entries, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.py").write_text("\ndef fit(:")
    with pytest.raises(rp.InputError, match=message):
        Plan({"subsets": {"own_methods": entries}}, ROOT / "scripts")
