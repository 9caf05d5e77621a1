import json
import os

import numpy as np
import pytest

import robustpref as rp

from support import FITTED_METHODS, ROOT, every_subset, generated, quick

SAMPLES = ROOT / "tests" / "samples"
SAMPLE = SAMPLES / "model-1-sparse.json"


@pytest.mark.parametrize("method", FITTED_METHODS)
def test_a_saved_model_gives_the_same_answers(method, tmp_path):
    trial = generated(protocol="tiers", noise=0.1)
    a, b = trial.questions.a, trial.questions.b
    model = rp.fit(trial.preferences, method, **quick(method))
    model.save(tmp_path / "model.json")
    loaded = rp.load(tmp_path / "model.json")
    assert loaded.compare(a, b).tolist() == model.compare(a, b).tolist()
    assert str(loaded) == str(model)
    assert loaded.contradictions().equals(model.contradictions())
    if method in ("sparse", "gp", "lasso"):
        assert loaded.probability(a, b).tolist() == model.probability(a, b).tolist()
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "model.json").read_bytes()


@pytest.mark.parametrize(
    ("name", "verdicts"), json.loads((SAMPLES / "verdicts.json").read_bytes()).items()
)
def test_the_samples_of_each_format_version_still_open(name, verdicts):
    """Generated models, each with its verdicts on all pairs as they were when it was saved."""
    subsets = every_subset(3)
    found = rp.load(SAMPLES / name).compare(np.repeat(subsets, 8, axis=0), np.tile(subsets, (8, 1)))
    assert "".join("0+-"[verdict] for verdict in found) == verdicts


@pytest.mark.parametrize(
    ("name", "said"),
    [
        each
        for path in sorted(SAMPLES.glob("*.said.json"))
        for each in json.loads(path.read_bytes()).items()
    ],
)
def test_every_kind_and_family_of_each_format_says_what_it_said(name, said, tmp_path):
    """Generated models, with what they said when they were saved: format 1 by release e2c39c8,
    and the surveys of format 2 by f47ad8a."""
    rp.load(SAMPLES / name).save(tmp_path / "again.json")
    subsets = every_subset(4)
    for model in (rp.load(SAMPLES / name), rp.load(tmp_path / "again.json")):
        verdicts = model.compare(np.repeat(subsets, 16, axis=0), np.tile(subsets, (16, 1)))
        assert "".join("0+-"[verdict] for verdict in verdicts) == said["verdicts"]
        assert str(model) == said["text"]
        if "contradictions" in said:  # Format 2 missed a person's changes of mind.
            assert model.contradictions()["finding"].tolist() == said["contradictions"]
        if "probabilities" in said:
            found = model.probability(subsets, subsets[::-1])
            np.testing.assert_allclose(found, said["probabilities"], atol=1e-8)
        if "terms" in said:
            assert model.terms()["term"].tolist() == said["terms"]


def test_another_layout_of_the_same_json_opens(tmp_path):
    (tmp_path / "m.json").write_text(
        json.dumps(json.loads(SAMPLE.read_bytes()), indent=2, sort_keys=True), "utf-16"
    )
    assert rp.load(tmp_path / "m.json").items == rp.load(SAMPLE).items


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-50], "damaged"),
        (lambda text: text.replace('"cutoff":', '"cutoff":1'), "damaged, or was edited"),
        (lambda text: text.replace('"format_version":1', '"format_version":9'), "newer robustpref"),
        (lambda text: text.replace('"format_version":1,', ""), "damaged: it has no valid format"),
        (lambda text: "a,b\n1,0\n", "not a robustpref model"),
        (lambda text: "[" * 100_000, "not a robustpref model"),
    ],
)
def test_other_files_are_refused(change, message, tmp_path):
    (tmp_path / "m.json").write_text(change(SAMPLE.read_text()))
    with pytest.raises(rp.InputError, match=message):
        rp.load(tmp_path / "m.json")


def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    (path := tmp_path / "m.json").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        rp.load(SAMPLE).save(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("m.json", "old")]


@pytest.mark.parametrize("name", ["sparse", "lasso", "ror_analytic"])
def test_the_samples_with_numbers_still_give_their_utilities(name):
    """Generated models, with what they said of ten new phones when they were saved."""
    said = json.loads((SAMPLES / "model-2/numbers.json").read_bytes())
    model, rows = rp.load(SAMPLES / f"model-2/numbers-{name}.json"), np.array(said["rows"])
    assert model.compare(rows, rows[::-1]).tolist() == said[name]["verdicts"]
    if name != "ror_analytic":  # Which of the utilities that fit is found depends on the solver.
        np.testing.assert_allclose(model.utility(rows), said[name]["utilities"])
