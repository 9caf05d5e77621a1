"""Cache keys. Snakemake cannot see a change in an imported module, so paths carry a hash."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parents[2]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def code_key(script: Path) -> str:
    """A hash of a script and of the package modules that it imports, directly or not."""
    reached, pending = set(), [script]
    while pending:
        if (path := pending.pop()) not in reached:
            reached.add(path)
            # A package's __init__.py is never followed: it reaches everything.
            modules = (_SOURCE_ROOT / f"{name.replace('.', '/')}.py" for name in _parse(path)[1])
            pending += filter(Path.is_file, modules)
    return digest(sorted(_parse(path)[0] for path in reached))


@cache
def _parse(path: Path) -> tuple[str, list[str]]:
    tree = ast.parse(path.read_bytes())
    imports = [name for name in _imports(tree) if name.startswith("robustpref.")]
    return digest(canonical(tree)), imports


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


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
