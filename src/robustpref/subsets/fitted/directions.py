"""Where the data, or a method that knows of no directions, go against a number's direction."""

import numpy as np

from robustpref.core.arrays import Ints, Rows
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.data.attributes import Number
from robustpref.subsets.data.grading import no_better
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.terms import differences

WITHHELD = "The fit favours the one whose numbers are worse, so it gives no verdict."

_SURE_OF_TREND, _SURE_OF_FALL = 0.975, 0.995  # A fall is looked for between any two knots.
_STANDARD_ERRORS = 2.5


def withheld(preferences: Preferences, a: Rows, b: Rows, verdicts: Ints) -> Ints:
    """Without the verdicts for an alternative that is no better in any attribute."""
    attributes = preferences.attributes
    return verdicts * ~np.where(
        verdicts > 0, no_better(a, b, attributes), no_better(b, a, attributes)
    )


def trend_notes(preferences: Preferences, posterior: Posterior) -> list[str]:
    notes = []
    for scale, trend in zip(posterior.grading.scales, posterior.trends, strict=True):
        number, ends = preferences.numbers[scale.place], scale.knots[[trend.start, trend.end]]
        if number.direction and scale.length and 1 - trend.rising > _SURE_OF_TREND:
            notes.append(f"{_against(number)} The model keeps to the direction.")
        elif number.direction and scale.length and trend.falling > _SURE_OF_FALL:
            where = f" between {min(ends):.4g} and {max(ends):.4g}"
            notes.append(f"{_against(number, where)} The model keeps to the direction.")
    return notes


def regression_notes(preferences: Preferences) -> list[str]:
    """For a method without a posterior: from a least-squares fit of the single items to the
    preferences. Its standard errors allow for pairs that share their luck."""
    if not (directed := {p: n for p, n in preferences.numbers.items() if n.direction}):
        return []
    rows = differences(preferences, np.eye(len(preferences.items), dtype=bool))
    weighted = rows * preferences.counts[:, None]
    inverse = np.linalg.pinv(weighted.T @ rows, rtol=1e-10, hermitian=True)
    slopes = inverse @ weighted.sum(axis=0)
    sources = preferences.block.sources(np.sort(preferences.pairs))
    pulls = np.zeros((sources.max() + 1, len(slopes)))
    np.add.at(pulls, sources, (weighted * (1 - rows @ slopes)[:, None])[:, None])
    errors = np.linalg.norm(pulls @ inverse, axis=0) + 1e-9
    return [_against(n) for p, n in directed.items() if slopes[p] < -_STANDARD_ERRORS * errors[p]]


def _against(number: Number, where: str = "") -> str:
    other = "higher" if number.direction < 0 else "lower"
    return f"The data go against {number.stated}: {other} seems better{where}."
