"""A saved model: one JSON document, which holds the judgements and all that was learned from them.

`learned` has the fields of the method's fitted class, and each record in it is an object with its
own fields' names. An array is an object with `type`, `shape` and `values`; a boolean one has a
string of 0 and 1 for each row. People's draws run to millions, so an array of `int16` has instead
one string: its little-endian bytes in Base64.
"""

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.errors import InputError
from robustpref.files import save_text
from robustpref.model_migrations import migrate
from robustpref.records import pack, unpack
from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.methods import METHODS

FORMAT, FORMAT_VERSION = "robustpref model", 2
_MAX_BYTES = 200 * 2**20


def write_model(
    path: Path, method: str, seed: int, options: Mapping[str, Any], fitted: Fitted
) -> None:
    learned = pack(fitted, lambda value, _: _as_json(value))
    body = {"method": method, "seed": seed, "options": dict(options), "learned": learned}
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _digest(body)}
    save_text(path, json.dumps(head | body, separators=(",", ":"), allow_nan=False) + "\n")


def read_model(path: Path) -> tuple[str, int, dict[str, Any], Fitted]:
    document = read_document(path, FORMAT, FORMAT_VERSION)
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        body = {key: document[key] for key in ("method", "seed", "options", "learned")}
        if _digest(body) == document["sha256"]:
            body = migrate(body, document["format_version"])
            fitted = unpack(METHODS[body["method"]].fitted_class(), body["learned"], _as_array)
            return body["method"], body["seed"], body["options"], fitted
    raise InputError(f"{path} is damaged, or was edited. Fit the model again")


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """One of our JSON files, of that version or an earlier one."""
    try:
        if path.stat().st_size > _MAX_BYTES:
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


def _digest(body: Mapping[str, Any]) -> str:
    """Of the content, so that an editor may lay the file out differently."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _as_json(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return _number(value) if isinstance(value, float) else value
    if value.dtype == np.int16:
        return {"type": "int16", "shape": list(value.shape), "values": in_base64(value)}
    if value.dtype == bool:
        values: list[Any] = [
            (row + ord("0")).tobytes().decode() for row in np.atleast_2d(value).astype(np.uint8)
        ]
    else:
        values = value.ravel().tolist()
    kind = {"b": "bool", "i": "int64", "f": "float64"}[value.dtype.kind]
    values = list(map(_number, values)) if kind == "float64" else values
    return {"type": kind, "shape": list(value.shape), "values": values}


def in_base64(shorts: np.ndarray) -> str:
    return b64encode(shorts.astype("<i2").tobytes()).decode()


def _number(value: float) -> float | int:
    """Some JSON tools rewrite 1.0 as 1, which must not change the digest."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _as_array(value: dict[str, Any]) -> np.ndarray:
    if value["type"] == "bool":
        array = np.frombuffer("".join(value["values"]).encode(), np.uint8) == ord("1")
    elif value["type"] == "int16":
        array = np.frombuffer(b64decode(value["values"]), "<i2")
    else:
        array = np.array(value["values"], {"int64": np.int64, "float64": np.float64}[value["type"]])
    return array.reshape(value["shape"])
