"""A saved model: one JSON document, which holds the judgements and all that was learned from them.

Each record is an object with its fields' names. An array is an object with `type`, `shape` and
`values`; a boolean one has a string of 0 and 1 for each row.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.errors import InputError
from robustpref.files import save_text
from robustpref.subsets import records
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.verdicts import Rule
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.learned import Learned
from robustpref.subsets.utility.linear import Linear

FORMAT, FORMAT_VERSION = "robustpref model", 1
_MAX_BYTES = 200 * 2**20
_RECORDS: Mapping[str, Any] = {
    "learned": Learned,
    "preferences": Preferences,
    "posterior": Posterior,
    "rule": Rule,
    "process": records.GaussianProcess,
    "candidates": records.Candidates,
    "selection": records.Selection,
    "repair": records.Repair,
    "simplest": records.Simplest,
    "linear": Linear,
}


def write_model(
    path: Path, method: str, seed: int, options: Mapping[str, Any], learned: Learned
) -> None:
    body = {"method": method, "seed": seed, "options": dict(options), "learned": _pack(learned)}
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _digest(body)}
    save_text(path, json.dumps(head | body, separators=(",", ":"), allow_nan=False) + "\n")


def read_model(path: Path) -> tuple[str, int, dict[str, Any], Learned]:
    document = read_document(path, FORMAT, FORMAT_VERSION)
    try:
        body = {key: document[key] for key in ("method", "seed", "options", "learned")}
        if _digest(body) == document["sha256"]:
            learned = _unpack("learned", body["learned"])
            return body["method"], body["seed"], body["options"], learned
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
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
    if document.get("format_version") not in range(1, version + 1):
        raise InputError(f"{path} was written by a newer robustpref. Upgrade to read it")
    return document


def _digest(body: Mapping[str, Any]) -> str:
    """Of the content, so that an editor may lay the file out differently."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _pack(value: Any) -> Any:
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        return {name: _pack(part) for name, part in parts.items() if part is not None}
    if not isinstance(value, np.ndarray):
        value = value.item() if isinstance(value, np.generic) else value
        return _number(value) if isinstance(value, float) else value
    if value.dtype == bool:
        values: list[Any] = [
            (row + ord("0")).tobytes().decode() for row in np.atleast_2d(value).astype(np.uint8)
        ]
    else:
        values = value.ravel().tolist()
    kind = {"b": "bool", "i": "int64", "f": "float64"}[value.dtype.kind]
    values = list(map(_number, values)) if kind == "float64" else values
    return {"type": kind, "shape": list(value.shape), "values": values}


def _number(value: float) -> float | int:
    """Some JSON tools rewrite 1.0 as 1, which must not change the digest."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _unpack(name: str, value: Any) -> Any:
    if not isinstance(value, dict):
        return tuple(value) if isinstance(value, list) else value
    if "shape" not in value:
        return _RECORDS[name](**{key: _unpack(key, part) for key, part in value.items()})
    if value["type"] == "bool":
        array = np.frombuffer("".join(value["values"]).encode(), np.uint8) == ord("1")
    else:
        array = np.array(value["values"], {"int64": np.int64, "float64": np.float64}[value["type"]])
    return array.reshape(value["shape"])
