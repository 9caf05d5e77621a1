"""`figures` and `stages`, which work on what the pipeline left in a results folder."""

import json
import warnings
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

import pandas as pd

from robustpref.cli.output import emit, wrapped
from robustpref.cli.saving import check_outputs, save_records
from robustpref.core.errors import InputError
from robustpref.pipeline.engine.config_file import as_written, check_config_file
from robustpref.pipeline.engine.job import describe
from robustpref.results import redraw, stages


def figures(arguments: Namespace) -> None:
    changes: Any = {}
    if path := arguments.configfile:
        [config] = as_written([path], ()) if check_config_file(path) else [None]
        if not isinstance(config, dict) or not isinstance(changes := config.get("figures"), dict):
            raise InputError(f"{path} is no config with a section figures")
    flags = {key: getattr(arguments, key) for key in ("width", "font", "font_size", "style")}
    changes |= {key: value for key, value in flags.items() if value is not None}
    if arguments.methods is not None:
        changes["methods"] = [name.strip() for name in arguments.methods.split(",") if name]
    if arguments.names:
        changes["names"] = _assigned(arguments.names, "--names gp=Baseline")
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        written = redraw(
            arguments.folder, arguments.output, **{str(k): changes[k] for k in changes}
        )
    tables, drawn = (sum(path.suffix == kind for path in written) for kind in (".csv", ".pdf"))
    said = f"Redrew {tables} tables, {drawn} figures and {written[-1]}."
    emit(False, None, [*wrapped(str(note.message) for note in notes), said])


def show_stages(arguments: Namespace) -> None:
    if arguments.output and not arguments.show:
        raise InputError("--output needs --show, the table to write")
    check_outputs([], arguments.force, table=arguments.output)
    found = stages(arguments.folder, **_assigned(arguments.coordinates, "n_preferences=50"))
    if not (name := arguments.show):
        lines = [describe(found.coordinates), f"Stages: {', '.join(found.names)}."]
        about = {"coordinates": found.coordinates, "seed": found.seed, "stages": found.names}
        emit(arguments.json, about, wrapped([*lines, "To see one of its tables, add --show."]))
        return
    of_a_method = name in ("chain", "trace", "dropped")
    table: pd.DataFrame = getattr(found, name)(*[arguments.method] if of_a_method else [])
    result = table.attrs | {"rows": json.loads(table.to_json(orient="records"))}
    lines = table.to_string(index=False).splitlines() if len(table) else ["There are no rows."]
    lines += [f"{name}: {value:g}" for name, value in table.attrs.items()]
    emit(arguments.json, result, lines + save_records(arguments.output, result["rows"]))


def _assigned(words: Iterable[str], example: str) -> dict[str, str]:
    parts = [word.partition("=") for word in words]
    if bad := [name for name, sign, _ in parts if not sign]:
        raise InputError(f"{bad[0]!r} needs a name and a value, as in {example}")
    return {name.strip(): value.strip() for name, _, value in parts}
