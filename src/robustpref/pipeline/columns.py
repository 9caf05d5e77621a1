"""The columns that swept settings add to a table of results."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd


def with_variants(
    frames: Sequence[pd.DataFrame], variants: Sequence[Mapping[str, Any]]
) -> pd.DataFrame:
    """Each frame with its own `variant_columns`, end to end."""
    columns = pd.DataFrame(variants, dtype=object)
    for name, own in columns.items():
        kinds = set(map(type, own.dropna()))
        numeric = "Int64" if kinds == {int} else "float64" if kinds <= {int, float} else ""
        columns[name] = own.astype("boolean" if kinds == {bool} else numeric or "string")
    repeated = columns.loc[columns.index.repeat(list(map(len, frames)))].reset_index(drop=True)
    return pd.concat(frames, ignore_index=True).join(repeated)
