"""A column of millions of cells, held as small numbers for its distinct texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

from robustpref.core.arrays import Ints


@dataclass(frozen=True)
class Coded(Sequence[str]):
    codes: NDArray[np.int32]  # 0 for an empty cell.
    texts: Any  # An Arrow array, since ids may all be distinct.

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Coded":
        return cells if isinstance(cells, Coded) else cls.joined([encoded(cells)])

    @classmethod
    def joined(cls, parts: Iterable[Any]) -> Self:
        chunks = pa.chunked_array([encoded([""]), *parts]).unify_dictionaries().chunks
        return cls(np.concatenate([c.indices.to_numpy() for c in chunks])[1:], chunks[0].dictionary)

    def reads(self, text: str) -> NDArray[np.bool_]:
        return self.codes == self.texts.index(text).as_py()

    def listed(self) -> list[str]:
        return self.texts.take(self.codes).to_pylist()

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, int | np.integer):
            return self.texts[self.codes[place]].as_py()
        return Coded(self.codes[place], self.texts)


def encoded(cells: Any) -> Any:
    texts = cells if isinstance(cells, pa.Array) else pa.array(cells, pa.string())
    return compute.utf8_trim_whitespace(texts).dictionary_encode()


def first_places(codes: NDArray[Any]) -> Ints:
    """Where each code first occurs, in the order of the file."""
    first = np.full(codes.max(initial=0) + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return np.sort(first[first < len(codes)])
