"""Stage files: a block's records, as dataclasses, in one npz file without pickles."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.files import atomic_write
from robustpref.core.records import pack, unpack
from robustpref.pipeline.engine.usage import usage

T = TypeVar("T")

FORMAT_VERSION = 1
LIBRARIES = ("numpy", "scipy", "sklearn", "pandas", "numba", "highspy")


@dataclass(frozen=True)
class Failure:
    """Stands in place of a data set's record, in the stage that failed and in all that follow."""

    stage: str
    cause: str

    def __str__(self) -> str:
        return f"{self.stage}: {self.cause}"


def first_failure(records: Iterable[object]) -> Failure | None:
    return next((record for record in records if isinstance(record, Failure)), None)


def provenance() -> dict[str, Any]:
    """The format's version, and those of the libraries that this process has used."""
    versions = {name: _version(name) for name in LIBRARIES if name in sys.modules}
    return {"format_version": FORMAT_VERSION, "libraries": versions}


def _version(name: str) -> str:
    module = sys.modules[name]
    return str(module.Highs().version() if name == "highspy" else module.__version__)


def save(path: Path, records: Iterable[object]) -> None:
    """Arrays become entries such as `3/preferences/table`, and the rest is JSON in `header`."""
    arrays: dict[str, Any] = {}

    def write(value: Any, place: str) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        arrays[place] = value
        return {"entry": place}

    records = list(records)
    plain = [
        astuple(record) if isinstance(record, Failure) else pack(record, write, str(index))
        for index, record in enumerate(records)
    ]
    found = next((type(each) for each in records if not isinstance(each, Failure)), Failure)
    kind = f"{found.__module__}:{found.__name__}"
    about = {**provenance(), "usage": usage(), "n_arrays": len(arrays), "kind": kind}
    header = json.dumps({**about, "records": plain}).encode()
    with atomic_write(path) as stream:
        np.savez_compressed(stream, header=np.frombuffer(header, dtype=np.uint8), **arrays)


def load(path: Path, kind: type[T]) -> list[T]:
    """For a block's data, among which no failure is ever recorded."""
    return cast(list[T], load_outcomes(path, kind))


def load_outcomes(path: Path, kind: type[T]) -> list[T | Failure]:
    with _opened(path) as (header, arrays):
        return [
            Failure(*plain)
            if isinstance(plain, list)
            else unpack(kind, plain, lambda array: arrays[array["entry"]])
            for plain in header["records"]
        ]


def kind_of(path: Path) -> type:
    """The class of its records. Only the package's own modules are looked in."""
    if not (name := read_header(path)["kind"]).startswith("robustpref."):
        raise damaged(path)
    return resolve_name(name)


def read_header(path: Path) -> dict[str, Any]:
    with _opened(path) as (header, _):
        return header


def is_intact(path: Path) -> bool:
    """Reading an entry checks its CRC."""
    try:
        with _opened(path) as (header, arrays):
            found = len(dict(arrays)) - 1  # Damage to the index can hide some.
    except InputError:
        return False
    return bool(found == header.get("n_arrays", found))


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Delete it and run again, which makes it anew")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Mapping[str, Any]]]:
    with path.open("rb") as stream:
        try:
            with np.load(stream, allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["format_version"] <= FORMAT_VERSION:
                    yield header, arrays
                    return
        except MemoryError:
            raise
        except Exception:  # A flipped bit can trip zipfile, zlib or NumPy in a dozen ways.
            raise damaged(path) from None
    raise InputError(f"{path} was written by a newer robustpref. Upgrade to read it")
