"""Millions of names, as small whole numbers."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robustpref.core.errors import InputError

Codes = NDArray[np.integer[Any]]


def coded(
    values: Any, name: str, size: int | None = None, blanks: bool = False
) -> tuple[Codes, list[Any]]:
    """Each value's place among the distinct ones, and those in the order of their appearance.
    With `blanks`, a missing value is a value like any other."""
    import pyarrow as pa

    if _repeats_its_objects(values):  # Their addresses are far quicker to hash than their texts.
        codes, addresses = coded(np.frombuffer(values.tobytes(), np.intp), name, size)
        places = np.empty(len(addresses), np.int64)
        places[codes] = np.arange(len(codes))
        with suppress(InputError):  # The slow way names the row.
            own, distinct = coded(values[places].tolist(), name, blanks=blanks)
            return (codes if len(distinct) == len(places) else own[codes]), distinct
    try:
        array = pa.array(values, from_pandas=True) if not isinstance(values, str) else None
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        if isinstance(array, pa.DictionaryArray) and not array.null_count:
            codes, used = coded(array.indices, name, size)  # Some categories may be unused.
            return codes, array.dictionary.take(used).to_pylist()
        array = array.dictionary_decode() if isinstance(array, pa.DictionaryArray) else array
        encoded = array.dictionary_encode("encode" if blanks else "mask")  # type: ignore[union-attr]
    except (pa.ArrowException, TypeError, AttributeError, OverflowError):
        raise InputError(f"{name} must be a list of texts, or of numbers, one per row") from None
    if size is not None and len(encoded) != size:
        raise InputError(f"there are {size:,} rows, but {name} has {len(encoded):,} values")
    if encoded.null_count:
        raise InputError(f"{name}[{encoded.is_null().index(True)}] is missing; leave that row out")
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def _repeats_its_objects(values: Any) -> bool:
    plain = isinstance(values, np.ndarray) and values.dtype == object and values.ndim == 1
    return plain and len(values) > 20_000 and len(set(map(id, values[:20_000]))) < 5_000
