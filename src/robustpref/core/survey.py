"""Survey weights say whom an answer stands for. They move averages, and add no evidence."""

import numpy as np
from numpy.typing import ArrayLike

from robustpref.core.arrays import Floats


def effective(weights: Floats, counts: Floats | float = 1.0) -> Floats:
    """Scaled to sum to Kish's effective number of answers, whatever their own scale was. `counts`
    has the answers that carry each weight."""
    if not (counts * weights).any():
        return weights
    relative = weights / weights.max()
    return relative * (counts * relative).sum() / (counts * relative**2).sum()


def are_constant_within(weights: Floats, owners: ArrayLike) -> bool:
    _, firsts, places = np.unique(owners, return_index=True, return_inverse=True)
    return bool((weights == weights[firsts][places]).all())
