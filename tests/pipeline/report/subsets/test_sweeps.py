import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from robustpref.pages.style import print_style, save_figures
from robustpref.pipeline.report.common.intervals import mean_share
from robustpref.pipeline.report.common.looks import Looks
from robustpref.pipeline.report.subsets import comparison_figures, sweep_figures
from robustpref.pipeline.report.subsets.labels import METHODS, METRICS
from robustpref.pipeline.report.subsets.selections import comparable, learned_terms, with_error
from robustpref.pipeline.report.subsets.sweep_tables import sweep_tables
from robustpref.subsets.experiments.names import COUNTS

SETTING = {"protocol": "pairs", "n_items": 8, "alpha": 0.1, "p": 0.1, "t": 12, "noise": 0}
SETTING |= {"generator": "paper", "judges": 1, "disagreement": 0}
GRID = {name: [value] for name, value in SETTING.items()} | {"n_preferences": [200, 250, 400]}
LOOKS = Looks(METHODS, METHODS)


def runs(sizes, values, methods=("ror_true",), pairs=100.0, **changes):
    """Made-up metrics: at each size, a data set for each value."""
    table = pd.DataFrame(
        SETTING
        | {"n_preferences": size, "replicate": replicate, "method": method}
        | dict.fromkeys(METRICS, value)
        | dict.fromkeys(COUNTS, 0)
        | {"BB": 85, "BU": 15, "stuck": False, "failure": None}
        for size, method, (replicate, value) in product(sizes, methods, enumerate(values))
    )
    return with_error(table.assign(**{f"{name}_pairs": pairs for name in METRICS}, **changes))


def looks_of(methods):
    return Looks(METHODS, methods)


def table(name, metrics, grid=GRID, paired=False):
    return pd.read_csv(io.StringIO(sweep_tables(metrics, grid, paired)[f"{name}.csv"]))


def test_tables_average_defined_ratios_by_requested_size():
    parts = [runs([200], [0.1, 0.3, np.nan]), runs([250, 400], [0.5]), runs([400], [1], alpha=0.3)]
    texts = sweep_tables(pd.concat(parts), GRID)
    table2, table3 = (pd.read_csv(io.StringIO(texts[f"table{n}.csv"])) for n in (2, 3))
    assert table2["data_sets"].tolist() == [3, 2, 0]
    assert table2["prediction_rate"].tolist() == pytest.approx([0.2, 0.5, np.nan], nan_ok=True)
    assert table2["prediction_rate_published"].tolist() == [0.06, 0.34, 0.41]
    assert "$0.20$ ($0.06$)" in texts["table2.tex"]
    assert "-- ($0.41$)" in texts["table2.tex"]
    assert table3[["data_sets", "f_score"]].to_numpy().tolist() == [[2, 0.5]]
    assert table3["f_score_published"].isna().all()


def test_a_parameters_figure_compares_like_with_like():
    parts = [runs([200, 400], [0.1]), runs([400], [0.2], alpha=0.3), runs([400], [0.3], t=6)]
    chosen = comparable(pd.concat(parts, ignore_index=True), "alpha")
    assert chosen[["alpha", "n_preferences", "t"]].values.tolist() == [
        [0.1, 400, 12],
        [0.3, 400, 12],
    ]


def test_an_unfinished_sweep_pools_only_settings_that_have_every_size():
    parts = [runs([200, 400], [0.1, 0.1]), runs([400], [0.9, 0.9], alpha=0.3)]
    parts.append(runs([200], [0.5], replicate=2))
    grid, metrics = GRID | {"alpha": [0.1, 0.3]}, pd.concat(parts, ignore_index=True)
    figure = sweep_figures.against_size(metrics, grid, ["f_score"], LOOKS)
    assert figure.axes[0].lines[0].get_ydata() == pytest.approx([0.1, 0.1])
    assert "α = 0.1;" in figure.get_label()


def test_tables_count_each_metric_and_say_why_they_are_empty():
    """Two of four data sets have verdicts, and three of those four verdicts are right."""
    metrics = runs([200], [0, 1, np.nan, np.nan], pairs=[1.0, 3, 0, 0])
    metrics = metrics.assign(prediction_rate=[0.01, 0.03, 0, 0], prediction_rate_pairs=100.0)
    row, texts = table("table2", metrics).iloc[0], sweep_tables(metrics, GRID)
    assert row[["prediction_rate_data_sets", "prediction_rate_pairs"]].tolist() == [4, 400]
    assert row[["correctness_data_sets", "correctness_pairs"]].tolist() == [2, 4]
    assert 0 <= row.correctness_low < 0.05 < 0.95 < row.correctness_high <= 1
    assert "4 / 2" in texts["table2.tex"]
    assert all("from 250 to 600; add such" in texts[f"table3.{kind}"] for kind in ("csv", "tex"))
    [axes] = sweep_figures.against_size(metrics, GRID, ["correctness"], LOOKS).axes
    assert np.isnan(axes.lines[0].get_ydata()).all()


def test_seven_right_verdicts_leave_doubt():
    found = mean_share(pd.Series([1.0] * 7), pd.Series([1] * 7))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(7, 7).proportion_ci())


def test_paired_sizes_count_once():
    metrics, grid = runs([100, 200], [0.4, 0.5, 0.55, 0.6]), GRID | {"n_preferences": [100, 200]}
    apart, paired = (table("table2", metrics, grid, each).iloc[0] for each in (False, True))
    assert (apart.correctness_data_sets, paired.correctness_data_sets) == (8, 4)
    assert paired.correctness_low < apart.correctness_low


@pytest.mark.parametrize(
    ("mean", "likeness", "verdicts", "count"),
    [(0.95, 50, 2, 4), (0.7, 5, 3, 12), (0.99, 100, 60, 12), (0.5, 10, 100, 4), (0.3, 3, 100, 25)],
)
def test_the_interval_of_a_mean_share_holds_the_truth(mean, likeness, verdicts, count):
    rng, held = np.random.default_rng(0), []
    for _ in range(400):
        pairs = pd.Series(1 + rng.poisson(verdicts - 1, count))
        right = rng.binomial(pairs, rng.beta(likeness * mean, likeness * (1 - mean), count))
        found = mean_share(right / pairs, pairs)
        held.append(0 <= found.low <= mean <= found.high <= 1)
    assert np.mean(held) >= 0.93


def test_with_many_pairs_the_bar_is_nearly_students_interval():
    values = np.random.default_rng(0).uniform(0.3, 0.7, 25)
    metrics = runs([200, 400], values, pairs=1e4)
    [axes] = sweep_figures.against_size(metrics, GRID, ["f_score"], LOOKS).axes
    heights = axes.collections[0].get_segments()[0][:, 1]
    expected = stats.t.interval(0.95, 24, np.mean(values), stats.sem(values))
    assert (heights.min(), heights.max()) == pytest.approx(expected, abs=0.003)
    assert axes.lines[0].get_ydata() == pytest.approx([np.mean(values)] * 2)


@pytest.mark.parametrize(
    ("method", "changes", "said"),
    [
        ("gp", {"prediction_rate": 0.9}, "The published GP answers every pair"),
        ("gp", {"prediction_rate": 1, "precision": 0.85}, "31% of the test pairs were ties"),
        ("ror_analytic", {}, "for the paper's sampler"),
        ("ror_map", {"prediction_rate": 0.3}, "hardly prunes"),
        ("ror_map", {"recall": 0.1, "protocol": "tiers"}, "A tier list"),
        ("ror_map", {"n_items": 6}, "another setting"),
        ("ror_map", {"stuck": True}, "accepted no move"),
        ("ror_map", {}, ""),
    ],
)
def test_a_row_says_how_it_differs_from_the_published_one(method, changes, said):
    printed = {"prediction_rate": 0.75, "precision": 0.816, "recall": 0.912, "f_score": 0.85}
    metrics = runs([400], [0] * 12, [method], **printed | changes)
    grid = GRID | {"protocol": ["pairs", "tiers"], "n_items": [6, 8]}
    [note] = table("table3", metrics, grid)["note"].astype(object).fillna("")
    assert said in note if said else not note
    assert said.replace("%", r"\%") in sweep_tables(metrics, grid)["table3.tex"]


def test_a_stuck_chain_is_named_in_the_caption():
    metrics = runs([200], [0.4, 0.5, 0.6], ["svc"], stuck=[True, False, False])
    caption = sweep_figures.against_size(metrics, GRID, ["f_score"], LOOKS).get_label()
    assert "For SVC, the chain over the terms accepted no move on 1 of 3 data sets." in caption


@pytest.mark.parametrize("sizes", [[200], [200, 400]])
@pytest.mark.parametrize("values", [[0.5], [np.nan, np.nan], [0.5, np.nan]])
def test_figures_survive_one_replicate_and_undefined_ratios(sizes, values):
    with print_style():
        figure = sweep_figures.against_size(
            runs(sizes, values, METHODS), GRID, ["correctness"], LOOKS
        )
        figure.savefig(io.BytesIO())
    assert len(figure.legends[0].get_texts()) == len(METHODS)


@pytest.mark.parametrize("error", [0.004, 0.02, 0.17, 0.6])
def test_the_error_axis_labels_its_ticks_with_their_own_values(error):
    metrics = runs([200], [1 - error], ["sparse"])
    curves = runs([200], [1, 1 - error], ["sparse"]).assign(dial="coverage", level=[0.1, 1])
    with print_style():
        [axes] = comparison_figures.coverage(metrics, curves, GRID, LOOKS).axes
        labelled = [float(label.get_text().rstrip("%")) for label in axes.get_yticklabels()]
    assert labelled == pytest.approx(100 * axes.get_yticks())


def test_methods_differ_without_colour():
    looks = looks_of(methods := [*METHODS, "mine"])
    for part in ("marker", "linestyle", "color"):
        assert len({looks[method][part] for method in methods}) == len(methods)


def test_a_users_method_looks_unlike_every_built_in_one_in_any_company():
    own = [f"mine{k}" for k in range(6)]
    looks = looks_of(["gp", *own])
    for part in ("marker", "color"):
        theirs = {looks[method][part] for method in own}
        assert len(theirs - {LOOKS[method][part] for method in METHODS}) == len(own)


@pytest.mark.parametrize("size", [7, 11])
def test_everything_fits_into_a_column(size, tmp_path):
    metrics = pd.concat(
        runs([200, 400], [0.4, 0.5], METHODS, protocol=p) for p in ("pairs", "tiers")
    )
    grid, drawn = GRID | {"protocol": ["pairs", "tiers"]}, []

    def draw(_):
        drawn.append(sweep_figures.against_size(metrics, grid, ["f_score", "recall"], LOOKS))
        return drawn[0]

    save_figures([tmp_path / "x.png"], draw, style={"width": 3.3, "font_size": size})
    box = drawn[0].get_tightbbox()
    assert -0.02 < box.x0 < box.x1 < 3.32


def test_a_method_keeps_its_colour_under_every_setting_and_in_any_company():
    looks = looks_of(swept := ["gp|gp_threshold=0.5", "gp|gp_threshold=0.6"])
    assert {looks[each]["color"] for each in swept} == {LOOKS["gp"]["color"]}
    assert looks[swept[0]]["linestyle"] != looks[swept[1]]["linestyle"]


def test_the_caption_is_beside_the_image(tmp_path):
    paths = [tmp_path / "figure.svg", tmp_path / "figure.txt"]
    figure = sweep_figures.against_size(runs([200], [0.4, 0.5]), GRID, ["f_score"], LOOKS)
    save_figures(paths, lambda _: figure, "PARTIAL.")
    shown = "F-score against |R| (preferences). Shown: ROR, θ_true."
    assert paths[1].read_text().startswith(f"PARTIAL. {shown} Generated data: n = 8; α = 0.1;")
    assert "Generated data" not in paths[0].read_text()


def test_a_term_without_evidence_is_not_shown_as_learned():
    fits = [(None, "{a}", True, 3), (None, "{b}", True, 0), (None, "{c}", False, 3)]
    fits += [(0, "{a}", True, 2), (1, "{a}", False, 2), (2, "{a}", True, 0), (0, "{c}", True, 2)]
    terms = pd.DataFrame(fits, columns=["replicate", "term", "selected", "evidence"])
    terms = terms.assign(dataset="x", protocol=None, method="m", size=1, weight=1, probability=1)
    assert learned_terms(terms)[["term", "folds"]].values.tolist() == [["{a}", 1]]
