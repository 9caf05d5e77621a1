"""What a run says of the data sets on which a method failed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from robustpref.pipeline.engine.job import describe
from robustpref.pipeline.engine.store import Failure


class Failed(NamedTuple):
    method: str
    coordinates: Mapping[str, object]
    failure: Failure


def failure_warnings(failures: Iterable[Failed]) -> list[str]:
    """One for each method."""
    by_method = defaultdict[str, dict[str, Failure]](dict)
    for method, coordinates, failure in failures:
        by_method[method].setdefault(describe(coordinates), failure)
    return [
        f"{method} failed on {len(own):,} of its data sets, which its means leave out. The first "
        f"is {next(iter(own))}, in the stage {next(iter(own.values()))}"
        for method, own in by_method.items()
    ]
