"""The JSON files that users keep: a named format, its version, and records with their arrays.

An array is an object with `type`, `shape` and `values`; a boolean one has a string of 0 and 1 for
each row. Arrays of narrow types run to millions, so they have instead one string: their
little-endian bytes in Base64.
"""

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.files import check_format, save_text

RANKER = "robustpref label ranker"
MAX_BYTES = 200 * 2**20
_NARROW = {"int16": "<i2", "int32": "<i4", "float32": "<f4"}


def write_document(path: Path, kind: str, version: int, body: Mapping[str, Any]) -> None:
    check_format(path, "model")
    head = {"format": kind, "format_version": version, "sha256": digest(body)}
    text = json.dumps({**head, **body}, separators=(",", ":"), allow_nan=False) + "\n"
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} would be past the limit of {MAX_BYTES >> 20} MB")
    save_text(path, text)


def is_document(path: Path, kind: str) -> bool:
    with suppress(OSError):
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as stream:
                return f'"{kind}"'.encode() in stream.read(100)
    return False


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """One of our JSON files, of that version or an earlier one."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is too large to be a {kind} file")
        document = json.loads(content := path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        if kind.encode() in content[:100]:
            raise InputError(f"{path} is damaged: it is not complete JSON") from None
        document = None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise InputError(f"{path} is not a {kind} file")
    if (found := document.get("format_version")) not in range(1, version + 1):
        if type(found) is not int or found < 1:
            raise InputError(f"{path} is damaged: it has no valid format_version")
        raise InputError(f"{path} was written by a newer robustpref. Upgrade to read it")
    return document


def digest(body: Mapping[str, Any]) -> str:
    """Of the content, so that an editor may lay the file out differently."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def as_json(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return _number(value) if isinstance(value, float) else value
    if value.dtype.name in _NARROW:
        return {
            "type": value.dtype.name,
            "shape": list(value.shape),
            "values": in_base64(value, value.dtype.name),
        }
    if value.dtype == bool:
        values: list[Any] = [
            (row + ord("0")).tobytes().decode() for row in np.atleast_2d(value).astype(np.uint8)
        ]
    else:
        values = value.ravel().tolist()
    kind = {"b": "bool", "i": "int64", "f": "float64"}[value.dtype.kind]
    values = list(map(_number, values)) if kind == "float64" else values
    return {"type": kind, "shape": list(value.shape), "values": values}


def in_base64(values: np.ndarray, kind: str = "int16") -> str:
    return b64encode(values.astype(_NARROW[kind]).tobytes()).decode()


def _number(value: float) -> float | int:
    """Some JSON tools rewrite 1.0 as 1, which must not change the digest."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def as_array(value: dict[str, Any]) -> np.ndarray:
    if value["type"] == "bool":
        array = np.frombuffer("".join(value["values"]).encode(), np.uint8) == ord("1")
    elif value["type"] in _NARROW:
        array = np.frombuffer(b64decode(value["values"]), _NARROW[value["type"]]).copy()
    else:
        array = np.array(value["values"], {"int64": np.int64, "float64": np.float64}[value["type"]])
    return array.reshape(value["shape"])
