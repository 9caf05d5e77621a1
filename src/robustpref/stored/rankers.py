"""A saved label ranker: one JSON document with its parameters and all that it has learned."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.errors import InputError
from robustpref.rankings.rankers import auto  # noqa: F401  Defines every kind of ranker.
from robustpref.rankings.rankers.label_ranker import LabelRanker
from robustpref.rankings.rankers.local import Ranker
from robustpref.records import pack, unpack
from robustpref.stored.documents import (
    RANKER,
    as_array,
    as_json,
    digest,
    read_document,
    write_document,
)

FORMAT_VERSION = 1
_BODY = ("parameters", "seed", "labels", "named", "n_features", "features", "columns", "learned")

Columns = dict[str, tuple[str, ...]]  # A file's features: each one's values, if it holds text.


def write_ranker(path: Path, ranker: LabelRanker, columns: Mapping[str, Sequence[str]]) -> None:
    parameters = ranker.get_params()
    if not isinstance(parameters["random_state"], Integral | None):
        parameters["random_state"] = ranker._seed
    if not all(isinstance(label, str | int | float) for label in ranker.labels_):
        raise InputError("a ranker can be saved only if its labels are texts or numbers")
    body = {
        "parameters": {name: _plain(value) for name, value in parameters.items()},
        "seed": ranker._seed,
        "labels": list(ranker.labels_),
        "named": ranker._named,
        "n_features": ranker.n_features_in_,
        "features": list(getattr(ranker, "feature_names_in_", ())),
        "columns": [[name, list(values)] for name, values in columns.items()],
        "learned": pack(ranker._ranker, lambda value, _: as_json(value), hint=Ranker),
    }
    write_document(path, RANKER, FORMAT_VERSION, body)


def read_ranker(path: Path) -> tuple[LabelRanker, Columns]:
    document = read_document(path, RANKER, FORMAT_VERSION)
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        if digest(body := {key: document[key] for key in _BODY}) == document["sha256"]:
            given = body["parameters"].items()
            ranker = LabelRanker(**{k: tuple(v) if type(v) is list else v for k, v in given})  # type: ignore[arg-type]
            ranker._ranker = unpack(Ranker, body["learned"], as_array)
            ranker._seed, ranker._named = body["seed"], body["named"]
            ranker.choice_, ranker.labels_ = ranker._ranker.choice, tuple(body["labels"])
            ranker.n_features_in_ = body["n_features"]
            if body["features"]:
                ranker.feature_names_in_ = np.array(body["features"], object)
            return ranker, {name: tuple(values) for name, values in body["columns"]}
    raise InputError(f"{path} is damaged, or was edited. Fit the ranker again")


def _plain(value: Any) -> Any:
    return as_json(np.asarray(value).tolist())
