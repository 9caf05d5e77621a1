"""Where Snakemake's reading of the config falls short: faults in files, and values' types."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from robustpref.core.errors import InputError


def check_config_file(path: str | Path) -> bool:
    """Say whether the file exists and sets anything. Refuse bad syntax, and a repeated key."""
    try:
        root = yaml.compose(Path(path).read_text(encoding="utf-8"), yaml.SafeLoader)
    except FileNotFoundError:
        return False
    except UnicodeDecodeError:
        raise InputError(f"{path} must be saved as UTF-8") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}") from None
    pending, visited = [root], set()
    while pending:
        if (node := pending.pop()) in visited:
            continue
        visited.add(node)
        if isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            keys = [key.value for key, _ in node.value]
            for place, (key, value) in enumerate(node.value):
                if key.value in keys[:place]:  # The later one would win, silently.
                    line = f"line {key.start_mark.line + 1}"
                    raise InputError(f"{path}, {line}: {key.value} is set twice")
                pending.append(value)
    return root is not None


class _Loader(yaml.SafeLoader):
    """As in YAML 1.2, `1e-2` is a number."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


def as_written(files: Iterable[str | Path], arguments: Iterable[str]) -> list[Any]:
    """Each config file and each KEY=VALUE of --config, with the types that its author meant.

    Snakemake hands on `1e-2`, and all that is nested in --config, as if it stood in quotes.
    """
    sources = [yaml.load(Path(file).read_text(encoding="utf-8"), _Loader) for file in files]
    for key, _, value in (argument.partition("=") for argument in arguments):
        with suppress(yaml.YAMLError, ValueError):  # Snakemake takes that for plain text too.
            sources.append({key: yaml.load(value.strip("'\""), _Loader)})
    return sources


def retyped(value: Any, written: Any) -> Any:
    """`value`, with a number, a truth value or null wherever that was written."""
    if isinstance(value, Mapping) and isinstance(written, Mapping) and len(value) == len(written):
        return dict(zip(value, map(retyped, value.values(), written.values()), strict=True))
    if isinstance(value, list) and isinstance(written, list) and len(value) == len(written):
        return list(map(retyped, value, written))
    return written if isinstance(value, str) and isinstance(written, int | float | None) else value
