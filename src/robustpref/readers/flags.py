"""A layout's options as the flags of a command, in both directions."""

import csv
import io
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args, get_origin

from robustpref.core.options import validated
from robustpref.readers.roles import FileLayout, Options

_ADDING = ("cluster", "linear", "pattern")  # These flags may be repeated.
_BARE = {"numbers": "any", "bins": "3"}  # The value of a name that is given without one.


def add_flags(parser: ArgumentParser, *groups: type[Options], only: str = "") -> None:
    """One that two groups share comes once."""
    done = set[str]()
    for group in groups:
        add = (
            parser if only else parser.add_argument_group((group.__doc__ or "").lower())
        ).add_argument
        for name, field in group.model_fields.items():
            if name not in done and (not only or name in only.split()):
                how = _parsing(name, field.title, field.annotation)
                add(f"--{name.replace('_', '-')}", help=field.description, **how)
        done.update(group.model_fields)


def file_layout(arguments: Namespace) -> FileLayout:
    """For a table that a model is asked about."""
    return validated(
        FileLayout, {key: getattr(arguments, key) for key in ("sheet", "encoding", "decimal")}
    )


def as_flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        for value in given if name == "exclusive" else [given]:
            flag, text = f"--{name.replace('_', '-')}", _written(name, value)
            yield from (
                [flag]
                if name == "skip_unrated"
                else [f"{flag}={text}"]
                if text.startswith("-")
                else [flag, text]
            )


def names(text: str) -> list[str]:
    lines = [" ".join(text.splitlines())]
    return [name.strip() for name in next(csv.reader(lines, skipinitialspace=True), [])]


def _parsing(name: str, written: str | None, annotation: Any) -> dict[str, Any]:
    if written is None:
        kinds = [
            kind for kind in (annotation, *get_args(annotation)) if get_origin(kind) is Literal
        ]
        if not kinds:
            return {"action": "store_const", "const": True}
        return {"choices": get_args(kinds[0]), "type": lambda text: text.replace("-", "_")}
    how: dict[str, Any] = {"metavar": written, "type": names if "," in written else str}
    if written == "COLUMNS":
        how["type"] = lambda text: listed[0] if len(listed := names(text)) == 1 else listed
    elif name == "features":
        how["type"] = lambda text: int(text) if text.isdecimal() else names(text)
    elif name in _BARE or name in _ADDING or name == "exclusive":
        how["action"] = _Assigning if name in _BARE else "extend" if name in _ADDING else "append"
    return how


class _Assigning(Action):
    def __call__(self, parser: Any, namespace: Any, listed: Any, flag: Any = None) -> None:
        parts = (
            each.rpartition("=") if "=" in each else (each, "", _BARE[self.dest]) for each in listed
        )
        given = {column.strip(): value for column, _, value in parts}
        setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | given)


def _written(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        value = [f"{key}={own}" for key, own in value.items()]
    if not isinstance(value, list) and name not in ("first", "second", "alternative"):
        return str(value)
    if name == "cluster" and not value:
        return "none"
    numbered = name == "features" and len(value) == 1  # Or else `1` would be a number of columns.
    writer = csv.writer(
        line := io.StringIO(),
        lineterminator="",
        quoting=csv.QUOTE_ALL if numbered and value[0].isdecimal() else csv.QUOTE_MINIMAL,
    )
    writer.writerow(value if isinstance(value, list) else [value])
    return line.getvalue()
