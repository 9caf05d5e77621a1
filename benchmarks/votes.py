"""Leaderboards against evalica, a long file, and the β-cut against a profile for every pair."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import evalica
import numpy as np
import pandas as pd

from benchmarks.measuring import Line, agree, in_a_new_process, time_command, timed
from robustpref import rankings as rk
from robustpref.labels.experiments.polls import cast, random_pairs
from robustpref.labels.imprecise.critical import ROUNDING, order_at
from robustpref.labels.pl import optima

_NAMES = np.array([f"model-{k:03}" for k in range(130)], object)


def run() -> Iterator[Line]:
    yield from _against_evalica()
    yield _cut(200)
    with TemporaryDirectory() as folder:
        in_a_new_process(_write, Path(folder, "votes.csv"), 5_000_000)
        for unit, how in {"none": "", "voter": ", by 200,000 voters"}.items():
            command = "rank", "votes.csv", "--cluster", unit
            seconds, megabytes = in_a_new_process(time_command, folder, *command)
            work = f"`rank` on a CSV file of 5 million votes{how}"
            yield Line(work, seconds, megabytes=megabytes)


def _votes(n: int, size: int, ties: float = 0.3) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(0)
    theta, (first, second) = rng.normal(size=n), random_pairs(rng, n, size)
    return first, second, cast(rng, theta[first] - theta[second], ties)


def _against_evalica() -> Iterator[Line]:
    first, second, outcomes = _votes(len(_NAMES), 10_000_000)
    kinds = np.array([evalica.Winner.Draw, evalica.Winner.X, evalica.Winner.Y], object)
    winners = kinds[outcomes].tolist()
    for kind, sides in {
        "numbers": (first, second),
        "names": (_NAMES[first], _NAMES[second]),
    }.items():
        board, ours = timed(lambda s=sides: rk.leaderboard(rk.Rankings.from_votes(*s, outcomes)), 3)
        result, theirs = timed(lambda s=sides: evalica.bradley_terry(*s, winners), 3)
        scores = result.scores[list(board.labels)]
        agree(np.allclose(board.strengths, scores / scores.sum(), rtol=1e-3), "the strengths")
        work = f"A leaderboard of 10 million votes, on 130 {kind}"
        yield Line(work, ours, "evalica, without intervals", theirs, 2)


def _cut(n: int) -> Line:
    first, second, outcomes = _votes(n, 100_000, ties=0)
    data = rk.Rankings.from_orderings(np.where(outcomes > 0, [first, second], [second, first]).T)
    rk.critical_betas(rk.Rankings.from_orderings([[0, 1], [1, 0]]))  # Compiles.
    order, ours = timed(lambda: rk.likelihood_cut(data, 0.5), 3)
    critical, theirs = timed(lambda: optima.profile(data.packed, n, 0.5 / ROUNDING**2))
    agree((order == order_at(critical, 0.5)).all(), "the cut")
    return Line(
        f"A β-cut of 100,000 votes, {n} labels", ours, "Profiles, without bounds", theirs, 10
    )


def _write(path: Path, size: int) -> None:
    first, second, outcomes = _votes(len(_NAMES), size)
    winners = np.array(["tie", "model_a", "model_b"], object)[outcomes]
    voters = np.random.default_rng(1).integers(200_000, size=size)
    columns = {"model_a": _NAMES[first], "model_b": _NAMES[second], "winner": winners}
    pd.DataFrame(columns | {"voter": voters}).to_csv(path, index=False)
