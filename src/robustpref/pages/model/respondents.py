"""How people differ, laid out for the report."""

from typing import Any

import numpy as np

from robustpref.subsets.fitted.hierarchical import HierarchicalFit
from robustpref.subsets.fitted.protocol import Fitted, records
from robustpref.subsets.queries.people import people_table, segment_table
from robustpref.subsets.queries.spreads import PERCENTILES, part_worth_spreads


def about_people(fitted: Fitted, ids: bool) -> dict[str, Any] | None:
    """A number's part-worth is shown over its whole range, so that it compares with the others."""
    if not isinstance(fitted, HierarchicalFit):
        return None
    spreads, segments = part_worth_spreads(fitted), segment_table(fitted)
    worths = np.transpose([spreads[f"p{percent}"] * spreads["span"] for percent in PERCENTILES])
    low, high = min(worths.min(), 0), max(worths.max(), 0)
    places = 3 + 94 * (np.vstack([worths, 0 * worths[0]]) - low) / (high - low or 1)
    ranges = {
        number.name: f", from {seen.min():g} to {seen.max():g}"
        for place, number in fitted.preferences.numbers.items()
        if not number.binary and np.ptp(seen := fitted.preferences.bundles[:, place])
    }
    by_segment = np.array([*segments.values()][-len(worths) :]) * spreads["span"][:, None]
    rows = {
        "label": [name + ranges.get(name, "") for name in spreads["item"]],
        "worths": worths,
        "places": places[:-1].round(2),
        "positive": spreads["positive"],
        "by_segment": by_segment,
    }
    return {
        "rows": records(rows),
        "zero": places[-1, 0].round(2),
        "segments": records(segments),
        "listed": records(people_table(fitted, None)) if ids else [],
    }
