"""A saved model: one JSON document, which holds the judgements and all that was learned from them.

`learned` has the fields of the method's fitted class, and each record in it is an object with its
own fields' names.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from robustpref.errors import InputError
from robustpref.records import pack, unpack
from robustpref.stored.documents import as_array, as_json, digest, read_document, write_document
from robustpref.stored.migrations import migrate
from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.methods import METHODS

FORMAT, FORMAT_VERSION = "robustpref model", 3


def write_model(
    path: Path, method: str, seed: int, options: Mapping[str, Any], fitted: Fitted
) -> None:
    learned = pack(fitted, lambda value, _: as_json(value))
    body = {"method": method, "seed": seed, "options": dict(options), "learned": learned}
    write_document(path, FORMAT, FORMAT_VERSION, body)


def read_model(path: Path) -> tuple[str, int, dict[str, Any], Fitted]:
    document = read_document(path, FORMAT, FORMAT_VERSION)
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        body = {key: document[key] for key in ("method", "seed", "options", "learned")}
        if digest(body) == document["sha256"]:
            body = migrate(body, document["format_version"])
            fitted = unpack(METHODS[body["method"]].fitted_class(), body["learned"], as_array)
            return body["method"], body["seed"], body["options"], fitted
    raise InputError(f"{path} is damaged, or was edited. Fit the model again")
