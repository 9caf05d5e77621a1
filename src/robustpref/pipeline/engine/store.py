"""Stage files: a block's records, as dataclasses, in one npz file without pickles."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from robustpref.errors import InputError
from robustpref.files import atomic_write
from robustpref.pipeline.engine.usage import usage

T = TypeVar("T")

FORMAT_VERSION = 1
LIBRARIES = ("numpy", "scipy", "sklearn", "pandas", "numba", "highspy")
_field_types = cache(get_type_hints)


def provenance() -> dict[str, Any]:
    """The format's version, and those of the libraries that this process has used."""
    versions = {name: _version(name) for name in LIBRARIES if name in sys.modules}
    return {"format_version": FORMAT_VERSION, "libraries": versions}


def _version(name: str) -> str:
    module = sys.modules[name]
    return str(module.Highs().version() if name == "highspy" else module.__version__)


def save(path: Path, records: Iterable[object]) -> None:
    """Arrays become entries such as `3/preferences/pairs`, and the rest is JSON in `header`."""
    arrays: dict[str, Any] = {}
    plain = [_pack(record, str(index), arrays) for index, record in enumerate(records)]
    about = {**provenance(), "usage": usage(), "n_arrays": len(arrays)}
    header = json.dumps({**about, "records": plain}).encode()
    with atomic_write(path) as stream:
        np.savez_compressed(stream, header=np.frombuffer(header, dtype=np.uint8), **arrays)


def load(path: Path, kind: type[T]) -> list[T]:
    with _opened(path) as (header, arrays):
        records = enumerate(header["records"])
        return [_unpack(kind, plain, str(index), arrays) for index, plain in records]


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


def _pack(record: Any, prefix: str, arrays: dict[str, Any]) -> dict[str, Any]:
    plain = {}
    for field in fields(record):
        value, place = getattr(record, field.name), f"{prefix}/{field.name}"
        if isinstance(value, np.ndarray):
            arrays[place] = value
        else:
            plain[field.name] = _pack(value, place, arrays) if is_dataclass(value) else value
    return plain


def _unpack(kind: Any, plain: Mapping[str, Any], prefix: str, arrays: Mapping[str, Any]) -> Any:
    values = {}
    for name, hint in _field_types(kind).items():
        place = f"{prefix}/{name}"
        if name not in plain:
            values[name] = arrays[place]
        elif is_dataclass(hint):
            values[name] = _unpack(hint, plain[name], place, arrays)
        else:
            values[name] = tuple(plain[name]) if isinstance(plain[name], list) else plain[name]
    return kind(**values)
