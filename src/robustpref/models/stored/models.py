"""A saved model: one JSON document, which holds the judgements and all that was learned from them.

`learned` has the fields of the method's fitted class, and each record in it is an object with its
own fields' names.
"""

from contextlib import suppress
from pathlib import Path

from robustpref.core.errors import InputError
from robustpref.core.records import pack, unpack
from robustpref.models.fit import Fit
from robustpref.models.stored.documents import (
    as_array,
    as_json,
    digest,
    read_document,
    write_document,
)
from robustpref.models.stored.migrations import migrated_model
from robustpref.subsets.methods import METHODS

FORMAT, FORMAT_VERSION = "robustpref model", 4


def write_model(path: Path, fit: Fit) -> None:
    learned = pack(fit.fitted, lambda value, _: as_json(value))
    body = {"method": fit.method, "seed": fit.seed, "options": fit.options, "learned": learned}
    write_document(path, FORMAT, FORMAT_VERSION, body)


def read_model(path: Path) -> Fit:
    document = read_document(path, FORMAT, FORMAT_VERSION)
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        body = {key: document[key] for key in ("method", "seed", "options", "learned")}
        if digest(body) == document["sha256"]:
            body = migrated_model(body, document["format_version"])
            fitted = unpack(METHODS[body["method"]].fitted_class(), body["learned"], as_array)
            return Fit(body["method"], body["seed"], body["options"], fitted)
    raise InputError(f"{path} is damaged, or was edited. Fit the model again")
