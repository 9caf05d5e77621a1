"""Plackett–Luce models, precise and imprecise, and label ranking with abstention."""

from typing import TYPE_CHECKING

from robustpref.lazy import lazy_exports

if TYPE_CHECKING:
    from robustpref.rankings.boards.board import Leaderboard, leaderboard, leaderboards
    from robustpref.rankings.data import Rankings
    from robustpref.rankings.imprecise.cuts import (
        contour_likelihood,
        critical_betas,
        cut_intervals,
        likelihood_cut,
        sampled_cut,
    )
    from robustpref.rankings.imprecise.sets import StrengthIntervals, StrengthSet
    from robustpref.rankings.pl.distribution import ranking_probability, sample_orderings
    from robustpref.rankings.pl.fitting import PlackettLuce, fit_plackett_luce
    from robustpref.rankings.rankers.label_ranker import LabelRanker
    from robustpref.rankings.rankers.scoring import abstention_scorer
    from robustpref.readers.rankings.reader import read_rankings
    from robustpref.report.rankings.board_page import write_report

__all__ = [
    "LabelRanker",
    "Leaderboard",
    "PlackettLuce",
    "Rankings",
    "StrengthIntervals",
    "StrengthSet",
    "abstention_scorer",
    "contour_likelihood",
    "critical_betas",
    "cut_intervals",
    "fit_plackett_luce",
    "leaderboard",
    "leaderboards",
    "likelihood_cut",
    "ranking_probability",
    "read_rankings",
    "sample_orderings",
    "sampled_cut",
    "write_report",
]

__getattr__, __dir__ = lazy_exports(
    __name__,
    {
        "rankings.imprecise.cuts": (
            "contour_likelihood critical_betas cut_intervals likelihood_cut sampled_cut"
        ),
        "rankings.boards.board": "Leaderboard leaderboard leaderboards",
        "rankings.data": "Rankings",
        "rankings.pl.fitting": "PlackettLuce fit_plackett_luce",
        "rankings.imprecise.sets": "StrengthIntervals StrengthSet",
        "rankings.rankers.label_ranker": "LabelRanker",
        "rankings.pl.distribution": "ranking_probability sample_orderings",
        "rankings.rankers.scoring": "abstention_scorer",
        "report.rankings.board_page": "write_report",
        "readers.rankings.reader": "read_rankings",
    },
)
