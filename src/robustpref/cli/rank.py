"""`robustpref rank`: strengths and a partial order from a file, or predictions for new rows."""

import json
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.cli.progress import showing
from robustpref.errors import InputError
from robustpref.names import printable
from robustpref.options import RankingsLayout, validated
from robustpref.rankings.checks import checked_number
from robustpref.rankings.data import Rankings
from robustpref.rankings.imprecise.cuts import likelihood_cut
from robustpref.rankings.orders import covers
from robustpref.rankings.pl.fitting import fit_plackett_luce, ignored_notes
from robustpref.readers.rankings.features import Encoding
from robustpref.readers.rankings.reader import RankingsFile, open_rankings, read_new_rows

_PICTURES = (".png", ".pdf", ".svg")
_MAX_DRAWN_LABELS = 100


def rank(arguments: Namespace) -> None:
    given = vars(arguments)
    options = {name: given[name] for name in RankingsLayout.model_fields if given[name] is not None}
    beta = checked_number(arguments.beta, "beta", 0, 1)
    if arguments.hasse and arguments.hasse.suffix.lower() not in _PICTURES:
        raise InputError(f"--hasse needs a name that ends in {', '.join(_PICTURES)}")
    if arguments.method and not arguments.predict:
        raise InputError("--method goes with --predict")
    file = open_rankings(arguments.file, validated(RankingsLayout, options))
    with showing("Fitting"):
        if arguments.predict:
            method = arguments.method or "auto"
            new = read_new_rows(arguments.predict, _encoding(file), arguments.decimal)
            result = _predict(file.rankings, *new, method, beta, arguments.seed)
        else:
            result = _summarise(file.rankings, beta, arguments.hasse)
    if arguments.json:
        print(json.dumps(result, allow_nan=False))
    else:
        lines = _prediction_lines(result) if arguments.predict else _summary_lines(result)
        print(*lines, "", *map(printable, result["notes"]), sep="\n")


def _summarise(data: Rankings, beta: float, picture: Path | None) -> dict[str, Any]:
    if picture and len(data.labels) > _MAX_DRAWN_LABELS:
        raise InputError(
            f"--hasse draws at most {_MAX_DRAWN_LABELS} labels, not {len(data.labels)}"
        )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # The notes say it.
        fit = fit_plackett_luce(data)
    order = likelihood_cut(data, beta)
    if picture:
        _draw(picture, order, data.labels, fit.strengths, beta)
    return {
        "labels": data.labels,
        "strengths": fit.strengths.tolist(),
        "log_strengths": fit.log_strengths.tolist(),
        "standard_errors": [e if e < np.inf else None for e in fit.standard_errors.tolist()],
        "log_likelihood": fit.log_likelihood,
        "regularised": fit.regularised,
        "beta": beta,
        **_relation(order, data.labels),
        "notes": [*data.notes, *fit.notes],
    }


def _encoding(file: RankingsFile) -> Encoding:
    if file.encoding is None:
        raise InputError("--predict needs features to learn from; name them with --features")
    if (file.rankings.weights != 1).any():
        raise InputError("--predict takes a row per ranking, without weights or counts")
    return file.encoding


def _predict(
    data: Rankings, rows: list[int], features: Floats, method: Any, beta: float, seed: int
) -> dict[str, Any]:
    from robustpref.rankings.rankers.label_ranker import LabelRanker

    ranker = LabelRanker(method, beta, random_state=seed).fit(np.asarray(data.features), data.ranks)
    found = ranker.predict(features), ranker.predict_strengths(features)
    predictions = [
        {
            "row": row,
            "ranking": [data.labels[k] for k in np.argsort(ranks)],
            "strengths": strengths.tolist(),
            **_relation(order, data.labels),
        }
        for row, ranks, strengths, order in zip(
            rows, *found, ranker.predict_partial(features), strict=True
        )
    ]
    notes = [*data.notes, f"Features: {', '.join(data.feature_names)}."]
    notes += ignored_notes(data.n_ignored)
    return {
        "labels": data.labels,
        "model": ranker.choice_,
        "beta": beta,
        "predictions": predictions,
        "notes": notes,
    }


def _relation(order: Bools, labels: Sequence[Any]) -> dict[str, list[list[Any]]]:
    matrices = {"order": order, "covers": covers(order), "undecided": np.triu(~order & ~order.T, 1)}
    return {
        name: [[labels[k], labels[m]] for k, m in np.argwhere(matrix)]
        for name, matrix in matrices.items()
    }


def _draw(path: Path, order: Bools, labels: Sequence[Any], strengths: Floats, beta: float) -> None:
    from robustpref.report.common.style import print_style, save_figure
    from robustpref.report.rankings.hasse import hasse_diagram

    title = (
        f"Partial order at β = {beta:g}, with strengths.\nA label beats all that it leads down to."
    )
    try:
        with print_style():
            save_figure(
                hasse_diagram(order, list(map(printable, labels)), strengths, title), [path]
            )
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _summary_lines(result: dict[str, Any]) -> Iterator[str]:
    labels = result["labels"]
    by_strength = np.argsort(np.negative(result["log_strengths"]), stable=True)
    place = {labels[k]: place for place, k in enumerate(by_strength)}
    width = max(len("Label"), *(len(printable(label)) for label in labels))
    yield f"{'Label':{width}}  Strength  Log-strength ± s.e.  Directly beats"
    for k in by_strength:
        beaten = sorted(
            (m for top, m in result["covers"] if top == labels[k]), key=place.__getitem__
        )
        error = "∞" if (value := result["standard_errors"][k]) is None else f"{value:.3f}"
        yield (
            f"{printable(labels[k]):{width}}  {result['strengths'][k]:<8.3g}  "
            f"{result['log_strengths'][k]:12.3f} ± {error:5} {', '.join(map(printable, beaten))}"
        ).rstrip()
    decided, pairs = len(result["order"]), len(result["order"]) + len(result["undecided"])
    yield f"\nAt β = {result['beta']:g}, {decided:,} of {pairs:,} pairs are decided."
    if 0 < len(result["undecided"]) <= 20:
        yield f"Undecided: {_pairs(result['undecided'])}."


def _prediction_lines(result: dict[str, Any]) -> Iterator[str]:
    for prediction in result["predictions"]:
        yield f"Row {prediction['row']}: {' > '.join(map(printable, prediction['ranking']))}"
        if prediction["undecided"]:
            yield f"  Undecided at β = {result['beta']:g}: {_pairs(prediction['undecided'])}"
    yield f"\nModel: {result['model']}."


def _pairs(pairs: Sequence[Sequence[Any]]) -> str:
    return "; ".join(" or ".join(map(printable, pair)) for pair in pairs)
