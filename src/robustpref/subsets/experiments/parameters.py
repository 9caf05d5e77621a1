"""The generator's parameters, each declared once.

The sweep's settings, the blocks' folders, the results' columns, the seeds and the labels read this.
"""

from typing import Any, NamedTuple

from robustpref.subsets.data.limits import MAX_GENERATED_ITEMS, MAX_PAIRS


class Parameter(NamedTuple):
    name: str
    label: str
    symbol: str  # For LaTeX and Matplotlib.
    short: str  # In a folder's name.
    bounds: tuple[float, float]  # Whole numbers, if the parameter is one.
    plain: tuple[float, ...]  # The default sweep's values...
    alone: tuple[float, ...] = ()  # ...and those that it marks `alone`.
    of_judge: bool = True  # It describes who judges, and gets a figure of its own.
    in_seed: bool = True  # Turn it off for a new one, so that existing data sets stay as they are.
    of_crowd: bool = False  # It says nothing of a single judge, so captions then leave it out.

    @property
    def kind(self) -> type:
        return type(self.bounds[0])


_SHARE, _SIZES = (0.0, 1.0), (50, 150, 300, 450)
_OF_CROWD: Any = {"in_seed": False, "of_crowd": True}
_IN_THE_ORDER_OF_THE_COLUMNS = [
    Parameter("n_items", "Items", "$n$", "n", (2, MAX_GENERATED_ITEMS), (8,), (6,)),
    Parameter("n_preferences", "Preferences", "$|R|$", "r", (1, MAX_PAIRS), _SIZES, of_judge=False),
    Parameter(
        "alpha", "Share of subsets that interact", r"$\alpha$", "alpha", _SHARE, (0.1,), (0.3,)
    ),
    Parameter("p", "Chance that a term stops growing", "$p$", "p", _SHARE, (0.1,), (0.5,)),
    Parameter("t", "Tiers", "$t$", "t", (2, 10**6), (12,), (6,)),
    Parameter(
        "noise", "Share of mistaken answers", r"$\eta$", "noise", (0.0, 0.5), (0.0,), in_seed=False
    ),
    Parameter("judges", "Judges", "$J$", "judges", (1, 10**4), (1,), **_OF_CROWD),
    Parameter(
        "disagreement", "Disagreement", r"$\delta$", "differ", (0.0, 10.0), (0.0,), **_OF_CROWD
    ),
]
PARAMETERS = {each.name: each for each in _IN_THE_ORDER_OF_THE_COLUMNS}
OF_JUDGE = [name for name, parameter in PARAMETERS.items() if parameter.of_judge]
GENERATORS, PROTOCOLS = ("paper", "authors"), ("pairs", "tiers")
SOURCE = ["generator", "protocol"]  # What makes the data, besides those numbers.
