"""Figures for users' files: held-out metrics, and the learned terms by name."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from robustpref.pages.fitting import empty_figure, new_figure, room, side_by_side
from robustpref.pages.style import add_caption
from robustpref.pages.text import plain
from robustpref.pipeline.report.common.caveats import caveats
from robustpref.pipeline.report.common.intervals import mean_share
from robustpref.pipeline.report.common.looks import TOO_FEW, Looks
from robustpref.pipeline.report.subsets.accuracy import OF_SPARSE
from robustpref.pipeline.report.subsets.labels import METRICS
from robustpref.pipeline.report.subsets.selections import learned_terms, stuck_on_whole_files
from robustpref.subsets.methods import METHODS

_MOST_TERMS = 15


def held_out(metrics: pd.DataFrame, credits: Mapping[str, str], looks: Looks) -> Figure:
    shown = ["prediction_rate", "correctness", "f_score"]
    shape = (1, len(shown)) if side_by_side(len(shown), 1.5) == len(shown) else (len(shown), 1)
    height = 0.6 + 0.18 * metrics["method"].nunique()
    figure = new_figure(0.3 + (0.2 + shape[0] * height) * len(credits))
    rows = figure.subfigures(len(credits), 1, squeeze=False)[:, 0]
    for row, name in zip(rows, credits, strict=True):
        folds = metrics[metrics["dataset"] == name]
        methods = folds.groupby("method", sort=False)
        row.suptitle(plain(name))
        for axes, metric in zip(row.subplots(*shape, sharey=True), shown, strict=True):
            for place, (method, own) in enumerate(methods):
                axes.plot(own[metric], [place] * len(own), "|", color="0.6", markersize=5)
                if (share := mean_share(own[metric], own[f"{metric}_pairs"])).is_enough:
                    axes.plot(share.mean, place, **looks[method] | {"markersize": 5})
            axes.set_yticks(range(len(methods)), map(looks.name, folds["method"].unique()))
            axes.set(xlim=(-0.04, 1.04), ylim=(len(methods) - 0.4, -0.6), xlabel=METRICS[metric])
    sources = (plain(f"{name}: {credit}.") for name, credit in credits.items() if credit)
    runs = metrics[metrics["dataset"].isin([*credits])]
    add_caption(
        figure,
        "Prediction rate, correctness and F-score on held-out pairs.",
        looks.listing(runs["method"]),
        f"Grey strokes are held-out folds, and marks their mean. {TOO_FEW}",
        *caveats(runs, looks.name),
        *sources,
    )
    return figure


def interactions(
    terms: pd.DataFrame, chains: pd.DataFrame, looks: Looks, name: str, credit: str
) -> Figure:
    """A panel for each method that weighs terms."""
    weighing = [method for method, declared in METHODS.items() if declared.weighs_terms]
    terms = looks.shown(terms[(terms["dataset"] == name) & terms["method"].isin(weighing)])
    if terms.empty:
        return empty_figure("Every method that weighs terms failed on this file.")
    stuck = stuck_on_whole_files(chains)
    n_folds = terms["replicate"].nunique()
    learned = learned_terms(terms)
    tables = {m: learned[learned["method"] == m] for m in terms["method"].unique()}
    heights = [min(len(table), _MOST_TERMS) + 2 for table in tables.values()]
    figure = new_figure(1.3 + 0.2 * sum(heights))
    panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (method, table) in zip(panels, tables.items(), strict=True):
        top = table.head(_MOST_TERMS)
        shades = ["0.7" if size == 1 else "0.25" for size in top["size"]]
        bars = axes.barh(range(len(top)), top["weight"], color=shades)
        notes = [
            (f"{row.probability:.0%}, " if pd.notna(row.probability) else "")
            + f"{row.folds}/{n_folds}"
            for row in top.itertuples()
        ]
        axes.bar_label(bars, notes, padding=3, fontsize="x-small")
        axes.set_yticks(
            range(len(top)), [plain(textwrap.fill(term, int(7 * room()))) for term in top["term"]]
        )
        count = f"the heaviest {len(top)} of " if len(top) < len(table) else ""
        moved = "; its chain accepted no move" if (name, method) in stuck else ""
        axes.set_title(f"{looks.name(method)}: {count}{len(table)} terms{moved}")
        axes.axvline(0, color="0.2", linewidth=0.8)
        axes.use_sticky_edges = False
        axes.margins(x=0.25)
        axes.yaxis.grid(False)
        axes.invert_yaxis()
    panels[-1].set_xlabel("What the term adds when it is met, or across a number's range")
    add_caption(
        figure,
        f"Terms learned from {plain(name)}. Dark bars are interactions. Beside each bar: the share "
        "of the chain's steps that held the term, and the folds that also select it.",
        plain(f"Data: {credit}.") if credit else "",
    )
    return figure


def accuracy(table: pd.DataFrame, credits: Mapping[str, str], looks: Looks) -> Figure:
    """From the table that `by_dataset` gives."""
    figure = new_figure(1.4 + 0.4 * len(table))
    first, *others = figure.subplots(1, 3, sharey=True, width_ratios=[2, 1, 1])
    table = table.rename(index=plain).rename_axis("dataset")
    methods = looks.shown(pd.DataFrame({"method": table.columns.drop([*OF_SPARSE])}))["method"]
    for method in methods:
        first.plot(table[method], table.index, **looks[method] | {"linestyle": "", "markersize": 5})
    looks.add_legend(figure, [*methods])
    first.set(xlabel="Accuracy", ylim=(len(table) - 0.4, -0.6))
    for axes, (column, label) in zip(others, OF_SPARSE.items(), strict=True):
        axes.barh(table.index, table[column].fillna(0), color="0.55", height=0.6)
        axes.set(
            xlabel=label.replace("Sparse", looks.name("sparse")),
            xlim=(0, 1 if column == "coverage" else None),
        )
    sources = (plain(f"{name}: {credit}.") for name, credit in credits.items() if credit)
    shown = (
        "Accuracy with a verdict on every pair, and the coverage and error of "
        f"{looks.name('sparse')}, as means over the folds."
    )
    add_caption(figure, shown, looks.listing(methods), *sources)
    return figure
