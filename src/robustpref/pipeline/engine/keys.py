"""Cache keys. Snakemake cannot see a change in an imported module, so paths carry a hash."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from robustpref.errors import InputError

_SOURCE_ROOT = Path(__file__).parents[3]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


@cache
def code_key(script: Path, own_method: Path | None = None) -> str:
    """A hash of a script, of a user's method, and of what they import, directly or not."""
    reached, pending = set(), [(script, False), *[(own_method, True)] * bool(own_method)]
    while pending:
        path, users = pending.pop()
        if path and path not in reached:
            reached.add(path)
            pending += _imported(path, own_method.parent if own_method and users else None)
    return digest(sorted(_parse(path)[0] for path in reached))


def _imported(path: Path, users_folder: Path | None) -> Iterator[tuple[Path, bool]]:
    """The package's modules and, for a user's file, the user's others. With which of the two."""
    for name in _parse(path)[1]:
        dotted = name.lstrip(".")
        if ours := name.partition(".")[0] == "robustpref":
            root = _SOURCE_ROOT
        elif users_folder:
            root = users_folder if dotted == name else path.parents[len(name) - len(dotted) - 1]
        else:
            continue
        module = root.joinpath(*dotted.split("."))
        candidates = [module.parent / f"{module.name}.py"] if dotted else []
        if users_folder:  # Our own code's __init__.py is never followed: it reaches everything.
            candidates.append(module / "__init__.py")
        yield from ((found, not ours) for found in candidates if found.is_file())


@cache
def _parse(path: Path) -> tuple[str, list[str]]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    return digest(canonical(tree)), list(_imports(tree))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:  # `import a.b` binds a too.
                yield from {alias.name, alias.name.partition(".")[0]}
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield module
            yield from (module + "." * bool(node.module) + alias.name for alias in node.names)


def canonical(node: object) -> object:
    """A syntax tree without docstrings or layout, the same on every supported Python.

    Newer versions add fields that are empty in this code, and put empty pieces into f-strings.
    """
    if isinstance(node, list):
        return [canonical(child) for child in node if not _is_docstring(child)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return ["f", *(piece for piece in map(canonical, node.values) if piece != "''")]
    if isinstance(node, ast.AST):
        fields = {name: canonical(value) for name, value in ast.iter_fields(node)}
        return [type(node).__name__, {k: v for k, v in fields.items() if v not in (None, [])}]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
