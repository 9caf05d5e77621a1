"""A results folder: redrawn without its cache, repeated, looked into, and with failures."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import robustpref as rp
from robustpref import results
from robustpref.pipeline.plan import Plan
from robustpref.subsets.experiments.names import COUNTS, RATIOS

from support import QUICK, ROOT, SWEEP, copy_of_the_code, generated, read_metrics, run_workflow

pytestmark = pytest.mark.slow
FAILING = generated(replicate=1, noise=0.2)
CONFIG = {
    "on_failure": "record",
    "subsets": {
        "sweep": SWEEP | {"noise": 0.2, "replicates": 3},
        "methods": ["ror_analytic", "gp"],
        "analytic_steps": QUICK["analytic_steps"],
        "own_methods": [{"name": "flaky", "file": "flaky.py"}],
    },
    "rankings": {
        "datasets": ["derived_iris", {"file": "votes.csv", "layout": "votes"}],
        "methods": ["linear"],
        "abstentions": ["exact", "threshold"],
        "own_methods": [{"name": "never", "file": "never.py"}],
        "folds": 2,
    },
    "figures": {"style": "journal.mplstyle"},
}
FILES = {
    "flaky.py": "import types\ndef fit(preferences, seed):\n"
    f"    assert seed != {FAILING.seed}, 'its own bug'\n"
    "    return types.SimpleNamespace(compare=lambda a, b: [1] * len(a))",
    "never.py": "def fit(features): raise KeyError('always')",
    "journal.mplstyle": "figure.figsize: 5, 3\nsavefig.dpi: 60",
    "data/votes.csv": "winner,loser,voter\n" + "".join(f"a,b,{k}\nb,c,{k}\n" for k in range(9)),
}


def drawn(root):
    paths = [*root.glob("tables/*"), *root.glob("figures/*")]
    return {path.name: path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "data").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    run_workflow(folder, CONFIG)
    return folder


@pytest.fixture
def bare(finished, tmp_path):
    """Only the Parquet files and the manifest, far from the data, the style and the user's code."""
    left = shutil.ignore_patterns("cache", "tables", "figures", "logs", "*.html", ".*")
    return shutil.copytree(finished / "results", tmp_path / "résultats", ignore=left)


def test_a_folder_without_its_cache_is_redrawn_to_the_byte(finished, bare, command):
    assert "Redrew 8 tables" in command(f"figures {bare}")
    assert drawn(bare) == drawn(finished / "results")
    assert "leaderboard_votes.pdf" in drawn(bare)
    assert "flaky failed on 1 of its data sets" in (bare / "report.html").read_text()
    assert [path.name for path in bare.parent.iterdir()] == [bare.name]


def test_it_is_redrawn_into_a_new_folder(finished, bare, command):
    assert "paper/report.html" in command(f"figures {bare} -o paper")
    assert drawn(Path("paper")) == drawn(finished / "results")
    assert not drawn(bare)
    assert "exists already" in command(f"figures {bare} -o paper", status=2)


def test_it_is_redrawn_at_a_columns_width_in_another_font(finished, bare, command):
    shutil.rmtree(bare / "rankings")
    (config := bare / "paper.yaml").write_text("figures: {font_size: 8, names: {gp: 'Mine $1'}}")
    flags = "--width column --font STIXGeneral --methods gp,flaky"
    command(f"figures {bare} --configfile {config} {flags}")
    files, before = drawn(bare), drawn(finished / "results")
    assert Image.open(bare / "figures/figure1.png").width == int(3.3 * 60)
    assert b"STIXGeneral" in files["figure1.pdf"]
    assert b"DejaVu" not in files["figure1.pdf"]
    assert b"Shown: Mine $1; flaky." in files["figure1.txt"]
    assert files["table2.tex"] == before["table2.tex"]


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"font": "STIXGenerel"}, "not installed; did you mean 'STIXGeneral'"),
        ({"width": 1}, "should be column, page, or from 2.5 to 20 inches"),
        ({"methods": ["svc"]}, "figures.methods has 'svc', which does not run"),
        ({"style": "ggplt"}, "did you mean 'ggplot'"),
        ({"widht": 3}, "did you mean 'width'"),
    ],
)
def test_a_bad_style_is_refused_before_any_work(bare, figures, message, monkeypatch):
    with pytest.raises(rp.InputError, match=message):
        results.redraw(bare, **figures)
    assert not drawn(bare)
    monkeypatch.chdir(bare)
    config = {"subsets": {"methods": ["gp"]}, "rankings": None, "figures": figures}
    with pytest.raises(rp.InputError, match=message):
        Plan(config, ROOT / "scripts").check_files()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda m: m["drawings"]["subsets_tables"]["files"].append("../x.csv"), "is damaged"),
        (lambda m: m["drawings"].update(subsets_load={"files": []}), "is damaged"),
        (lambda m: m.pop("drawings"), "from an earlier release"),
        (lambda m: m.update(format_version=9), "newer robustpref"),
        (
            lambda m: m["report"]["subsets"].append("subsets/lost.parquet"),
            "lost.parquet is missing",
        ),
    ],
)
def test_a_manifest_that_will_not_do_is_refused(bare, edit, message):
    edit(manifest := json.loads((bare / "manifest.json").read_bytes()))
    (bare / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(rp.InputError, match=message):
        results.redraw(bare)


def test_a_new_style_reruns_only_the_figures(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    figures = {"subsets_figures", "rankings_figures", "rankings_board_figures", "report"}
    restyled = CONFIG | {"figures": {"width": "column"}}
    assert run_workflow(folder, restyled, "-n").keys() == {*figures, "manifest"}
    (folder / "journal.mplstyle").write_text("font.size: 8")
    assert run_workflow(folder, CONFIG, "-n").keys() == {*figures, "manifest"}

    # Figures that were redrawn in another style do not pass for the config's.
    (folder / "journal.mplstyle").write_text(FILES["journal.mplstyle"])
    shutil.rmtree(folder / "results/rankings")
    results.redraw(folder / "results", width="column")
    assert "subsets_figures" in run_workflow(folder, CONFIG, "-n")


def test_the_manifest_is_a_config(finished, tmp_path):
    """The folder's own config.yaml has no say, but --config has."""
    folder = shutil.copytree(finished, tmp_path / "copy")
    other, flags = {"seed": 5, "rankings": None}, ["-n", "--configfile", "results/manifest.json"]
    assert not run_workflow(folder, other, *flags)
    jobs = run_workflow(folder, other, *flags, "--config", "subsets={gp_threshold: 0.7}")
    assert (jobs["predict_gp"], jobs["gp"], jobs["rankings_metrics"]) == (1, 0, 0)
    (folder / "data/votes.csv").write_text(FILES["data/votes.csv"] + "c,a,0\n")
    assert run_workflow(folder, other, *flags)["leaderboard"] == 1
    assert "the file of votes has changed" in (folder / "run.log").read_text()


def test_a_recorded_failure_is_counted_and_is_no_abstention(finished):
    flaky = read_metrics(finished).query("method == 'flaky'").set_index("replicate")
    assert flaky["failure"].dropna().to_dict() == {1: "predict_flaky: AssertionError: its own bug"}
    assert flaky.loc[1, list(RATIOS)].isna().all()
    assert not flaky.loc[1, list(COUNTS)].any()
    tables = finished / "results/tables"
    row = pd.read_csv(tables / "table2.csv").query("method == 'flaky'").iloc[0]
    assert (row.failures, row.prediction_rate, row.prediction_rate_data_sets) == (1, 1, 2)
    taus = pd.read_csv(tables / "kendall_tau.csv").set_index("method")
    assert taus["failures"].to_dict() == {"linear": 0, "never": 2}
    assert taus["kendall_tau"].isna().tolist() == [False, True]
    for name in ("tables/table2.tex", "tables/tests.tex", "figures/figure1.txt"):
        assert "flaky failed on 1 of its 3 data sets" in (finished / "results" / name).read_text()
    assert "replicate=1, in the stage predict_flaky" in (finished / "run.log").read_text()


def test_a_failure_in_an_early_stage_reaches_every_method_that_rests_on_it(tmp_path):
    code = copy_of_the_code(tmp_path / "code")
    with (code / "src/robustpref/subsets/utility/gp.py").open("a") as file:
        file.write("\ndef fit_gp(preferences, noises, kernels): raise SolverError('no mode')\n")
    with (code / "src/robustpref/subsets/bayes/inference.py").open("a") as file:
        file.write("\ndef fit_posterior(interactions, chains, sweeps, budget): raise KeyError(1)\n")
    subsets = {"sweep": SWEEP, "methods": ["ror_analytic", "gp", "sparse"], "keep_verdicts": True}
    config = {"on_failure": "record", "subsets": subsets, "rankings": None}
    run_workflow(tmp_path, config, checkout=code)
    failures = read_metrics(tmp_path)["failure"].value_counts().to_dict()
    assert failures == {"gp: SolverError: no mode": 4, "posterior_sparse: KeyError: 1": 2}
    with pytest.raises(rp.InputError, match="failed in the stage gp: SolverError"):
        results.stages(tmp_path / "results", replicate=0).trace("ror_analytic")


def test_a_data_sets_stages_are_those_of_a_fit(finished):
    row = read_metrics(finished).query("method == 'gp' and replicate == 1").iloc[0]
    found = results.stages(finished / "results", **row[["dataset", "alpha", "t", "replicate"]])
    assert (found.coordinates, found.seed) == (FAILING.coordinates, FAILING.seed)
    assert found.truth()["weight"].tolist() == FAILING.true_weights.tolist()
    steps = {"analytic_steps": QUICK["analytic_steps"]}
    model = rp.fit(found.preferences, "ror_analytic", seed=found.seed, **steps)
    pairs, chain = found.test_pairs(), found.chain("ror_analytic")
    assert [*pairs][-2:] == ["ror_analytic", "gp"]
    asked = FAILING.questions
    assert pairs["ror_analytic"].tolist() == model.compare(asked.a, asked.b).tolist()
    assert set(chain.query("selected")["term"]) == set(model.terms()["term"])
    assert set(found.weights()["term"]) == set(chain["term"])
    assert len(found.dropped("ror_analytic")) == len(model.left_out()) > 0
    gp = rp.fit(found.preferences, "gp", seed=found.seed)
    utilities = gp.utility(found.preferences.alternatives)
    assert np.corrcoef(found.gp()["utility"], utilities)[0, 1] == pytest.approx(1)
    assert found.trace("ror_analytic")["step"].iloc[[0, -1]].tolist() == [-2_000, 2_000]


def test_the_command_shows_stages_and_says_what_it_lacks(finished, command):
    line = f"stages {finished / 'results'}"
    assert "Also give some of these: replicate (0, 1, 2)" in command(line, status=2)
    assert "no data set has t=7 there. Choose from 12" in command(f"{line} t=7", status=2)
    assert "theta_ror_map has not run" in command(f"{line} replicate=0 --show trace", status=2)
    shown = json.loads(command(f"{line} replicate=0 --show chain --method ror_analytic --json"))
    assert 0 < shown["acceptance_rate"] < 1
    assert shown["rows"][0].keys() >= {"term", "selected", "probability"}
