"""Faults in a YAML file that Snakemake reports without a line, or not at all."""

from pathlib import Path

import yaml

from robustpref.errors import InputError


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
