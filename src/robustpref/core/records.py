"""Records, which are dataclasses, to plain JSON values and back. Their type hints are the schema.

Stage files and saved models differ only in how they write an array.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from inspect import isabstract
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def pack(value: Any, write: Callable[[Any, str], Any], place: str = "", hint: Any = None) -> Any:
    """`write` gets each array or plain value, with its place, such as `preferences/table`.

    Where a field may hold any subclass of an abstract class, `kind` says which.
    """
    if is_dataclass(value):
        hints, packed = (
            _hints(type(value)),
            {"kind": type(value).__name__} if isabstract(hint) else {},
        )
        for name in (field.name for field in fields(value)):
            packed[name] = pack(getattr(value, name), write, f"{place}/{name}", hints[name])
        return packed
    if isinstance(value, tuple):
        return [
            pack(part, write, f"{place}/{i}", get_args(hint)[0]) for i, part in enumerate(value)
        ]
    return write(value.item() if isinstance(value, np.generic) else value, place)


def unpack(hint: Any, plain: Any, read_array: Callable[[dict[str, Any]], np.ndarray]) -> Any:
    """A field that is missing takes its default, and one that the record lacks is passed over."""
    if isabstract(hint):
        hint = _kinds(hint)[plain["kind"]]
    if isinstance(hint, type) and is_dataclass(hint):
        hints, names = _hints(hint), (field.name for field in fields(hint) if field.name in plain)
        return hint(**{name: unpack(hints[name], plain[name], read_array) for name in names})
    if get_origin(hint) is tuple:
        return tuple(unpack(get_args(hint)[0], part, read_array) for part in plain)
    return read_array(plain) if isinstance(plain, dict) and get_origin(hint) is not dict else plain


def _kinds(base: Any) -> dict[str, type]:
    found = {kind.__name__: kind for kind in base.__subclasses__()}
    return found | {name: sub for kind in found.values() for name, sub in _kinds(kind).items()}
