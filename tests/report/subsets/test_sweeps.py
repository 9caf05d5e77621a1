import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from robustpref.report.common.style import print_style, save_figures
from robustpref.report.subsets import comparison_figures, sweep_figures
from robustpref.report.subsets.labels import METHODS, METRICS
from robustpref.report.subsets.selections import comparable, learned_terms
from robustpref.report.subsets.sweep_figures import looks_of
from robustpref.report.subsets.sweep_tables import sweep_tables

SETTING = {"protocol": "pairs", "n_items": 8, "alpha": 0.1, "p": 0.1, "t": 12, "noise": 0}
SETTING |= {"generator": "paper", "judges": 1, "disagreement": 0}
GRID = {name: [value] for name, value in SETTING.items()} | {"n_preferences": [200, 250, 400]}
LOOKS = looks_of(METHODS)


def runs(sizes, values, methods=("ror_true",), **changes):
    """Made-up metrics: at each size, a data set for each value."""
    return pd.DataFrame(
        SETTING
        | changes
        | {"n_preferences": size, "method": method}
        | dict.fromkeys(METRICS, value)
        for size, method, value in product(sizes, methods, values)
    )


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


def test_tables_give_intervals_and_say_why_they_are_empty():
    values = [0.4, 0.5, 0.55, 0.6]
    metrics = runs([100, 200], values).assign(replicate=[0, 1, 2, 3] * 2)
    for paired, sample in [(False, values * 2), (True, values)]:
        texts = sweep_tables(metrics, GRID | {"n_preferences": [100, 200]}, paired)
        half = stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample)
        found = pd.read_csv(io.StringIO(texts["table2.csv"]))["correctness_margin"][0]
        assert found == pytest.approx(half, rel=1e-4)
        assert f"{half:.3f}" in texts["table2.tex"]
    assert all("from 250 to 600; add such" in texts[f"table3.{kind}"] for kind in ("csv", "tex"))


def test_the_bar_is_students_interval():
    values = [0.4, 0.5, 0.55, 0.6]
    [axes] = sweep_figures.against_size(runs([200, 400], values), GRID, ["f_score"], LOOKS).axes
    heights = axes.collections[0].get_segments()[0][:, 1]
    expected = stats.t.interval(0.95, 3, np.mean(values), stats.sem(values))
    assert (heights.min(), heights.max()) == pytest.approx(expected)
    assert axes.lines[0].get_ydata() == pytest.approx([np.mean(values)] * 2)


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


def test_a_method_keeps_its_colour_under_every_setting_and_in_any_company():
    looks = looks_of(swept := ["gp|gp_threshold=0.5", "gp|gp_threshold=0.6"])
    assert {looks[each]["color"] for each in swept} == {LOOKS["gp"]["color"]}
    assert looks[swept[0]]["linestyle"] != looks[swept[1]]["linestyle"]


def test_the_caption_is_beside_the_image(tmp_path):
    paths = [tmp_path / "figure.svg", tmp_path / "figure.txt"]
    figure = sweep_figures.against_size(runs([200], [0.4, 0.5]), GRID, ["f_score"], LOOKS)
    save_figures(paths, lambda _: figure)
    assert paths[1].read_text().startswith("Generated data: n = 8; α = 0.1; p = 0.1;")
    assert "Generated data" not in paths[0].read_text()


def test_a_term_without_evidence_is_not_shown_as_learned():
    fits = [(None, "{a}", True, 3), (None, "{b}", True, 0), (None, "{c}", False, 3)]
    fits += [(0, "{a}", True, 2), (1, "{a}", False, 2), (2, "{a}", True, 0), (0, "{c}", True, 2)]
    terms = pd.DataFrame(fits, columns=["replicate", "term", "selected", "evidence"])
    terms = terms.assign(dataset="x", protocol=None, method="m", size=1, weight=1, probability=1)
    assert learned_terms(terms)[["term", "folds"]].values.tolist() == [["{a}", 1]]
