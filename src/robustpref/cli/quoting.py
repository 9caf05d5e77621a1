"""A saved model in a command: any doubt about its fit goes with whatever is quoted from it."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from robustpref.cli.output import emit
from robustpref.models.model import Model
from robustpref.models.stored.models import read_model


def open_model(path: Path) -> Model:
    """Without the warning that `load` gives."""
    return Model(read_model(path))


def quote(model: Model, arguments: Namespace, result: dict[str, Any], lines: Iterable[str]) -> None:
    if doubts := model.learned.fitted.doubts():
        result = result | {"notes": [*result.get("notes", ()), *doubts]}
    emit(arguments.json, result, [*lines, *doubts])
