"""The margin of a mean."""

import pandas as pd
from scipy.special import stdtrit


def half_interval(values: pd.Series) -> float:
    """Student's, at 95%."""
    return stdtrit(values.count() - 1, 0.975) * values.sem()
