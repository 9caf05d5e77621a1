"""Names for the array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Shorts = NDArray[np.int16]
Signs = NDArray[np.int8]
# Alternatives, with a column per item. They are boolean, unless some attribute is a number.
Rows = NDArray[Any]
