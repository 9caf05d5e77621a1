"""What the commands print, and where they may write."""

import csv
import io
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from robustpref.errors import InputError
from robustpref.names import defused, printable


def emit(as_json: bool, result: object, lines: Iterable[str]) -> None:
    print(json.dumps(result, allow_nan=False) if as_json else "\n".join(map(printable, lines)))


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(defused, row) for row in [header, *rows])
    return stream.getvalue()


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Before any long work, and so that no result replaces what it was made from."""
    taken = [os.path.realpath(path) for path in inputs]
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken:
            raise InputError(f"{path} would be overwritten, though it is in use. Give another name")
        folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))  # noqa: PTH110
        if os.path.isdir(path) or not folder.is_dir() or not os.access(folder, os.W_OK):  # noqa: PTH112
            raise InputError(f"cannot write {path}: it is a folder, or its folder is not writable")
        taken.append(os.path.realpath(path))
