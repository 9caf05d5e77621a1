"""Cache keys. Snakemake cannot see a change in an imported module, so paths carry a hash."""

import ast
import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from robustpref.core.errors import InputError
from robustpref.pipeline.engine.imports import Watcher, revision

IN_A_JOB = "ROBUSTPREF_JOB"  # A variable, so that a job's worker processes have it too.
_SOURCE_ROOT = Path(__file__).parents[3]
_DECLARED_FUNCTION = re.compile(r"(robustpref[\w.]+):\w+")


class Import(NamedTuple):
    parts: tuple[str, ...]  # Of a dotted name. The last may be no module, but a name in one.
    level: int = 0  # The dots in front of a relative import.


class Source(NamedTuple):
    digest: str
    imports: list[Import]
    declared: list[Import]  # The modules of the functions that it names as `module:function`.


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


@cache
def code_key(script: Path, function: str = "", own_method: Path | None = None) -> str:
    """A hash of all the code that a job runs: its script, the declared function or the user's
    method that the script calls, and whatever those import, directly or not."""
    snapshot(script)  # First, so that an edit from now on shows in a job's own.
    files = _reached([script, *_modules(_SOURCE_ROOT, _parts(function.partition(":")[0]))])
    return digest(_key_of(files), *_own_code(own_method)[:2]) if own_method else _key_of(files)


@cache
def snapshot(script: Path) -> str:
    """A hash of the sizes and dates of that script and of the package's files. It is far quicker to
    get than a key, and while it stays the same, so does every key without a user's code."""
    return digest(_dates_in(_SOURCE_ROOT / "robustpref"), _dates_in(script.parent))


@cache
def _dates_in(folder: Path | str) -> list[object]:
    with os.scandir(folder) as entries:
        return [
            _dates_in(entry.path) if entry.is_dir() else (entry.name, *_dates(entry.stat()))
            for entry in sorted(entries, key=lambda entry: entry.name)
            if entry.name.endswith(".py") or (entry.is_dir() and entry.name != "__pycache__")
        ]


def _dates(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def watch_imports(own: Path) -> None:
    """In a job, whatever is loaded of the user's files from now on counts as `own`'s code."""
    if IN_A_JOB in os.environ:
        _watcher().watch(own, *_own_code(own))


@cache
def _watcher() -> Watcher:
    return Watcher(_fingerprint)


@cache
def _own_code(own: Path) -> tuple[str, int, set[Path]]:
    """The key of the files that its import statements lead to, its revision, and those files."""
    files = _reached([own], users_folder=own.parent)
    return (key := _key_of(files)), revision(own, key, _fingerprint), files


def _key_of(files: set[Path]) -> str:
    return digest(sorted(_read(file).digest for file in files))


def _fingerprint(file: Path) -> str:
    """Empty for a file that is missing."""
    with suppress(InputError):
        return _read(file).digest
    with suppress(OSError):
        return hashlib.sha256(file.read_bytes()).hexdigest()
    return ""


def _reached(starts: list[Path], users_folder: Path | None = None) -> set[Path]:
    reached, pending = set[Path](), list(starts)
    while pending:
        if (file := pending.pop()) not in reached:
            reached.add(file)
            pending += _needed_by(file, users_folder)
    return reached


def _needed_by(file: Path, users_folder: Path | None) -> Iterator[Path]:
    """Our own code imports from the very module that it needs, so its packages' `__init__.py` and
    its declarations, which lead everywhere, are left out. A user's code may go through either."""
    source = _read(file)
    root: Path | None
    for parts, level in source.imports + (source.declared if users_folder else []):
        if level:
            root = file.parents[min(level, len(file.parents)) - 1]
        else:
            root = _SOURCE_ROOT if parts[0] == "robustpref" else users_folder
        if root:
            yield from _modules(root, parts)
        if root and users_folder:
            yield from _packages(root, parts, with_root=level > 0)


def _modules(root: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    """For a.b.c, whichever exist of a.py, a/b.py and a/b/c.py."""
    files = (root.joinpath(*parts[:end], f"{name}.py") for end, name in enumerate(parts))
    return filter(Path.is_file, files)


def _packages(root: Path, parts: tuple[str, ...], with_root: bool) -> Iterator[Path]:
    """Importing a module runs the `__init__.py` of every package on the way to it."""
    depths = range(0 if with_root else 1, len(parts) + 1)
    return filter(Path.is_file, (root.joinpath(*parts[:depth], "__init__.py") for depth in depths))


@cache
def _read(path: Path) -> Source:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    imports, declared = [], []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                imports += [Import(_parts(alias.name)) for alias in names]
            case ast.ImportFrom(module, names, level):
                imports += [Import((*_parts(module), alias.name), level) for alias in names]
            case ast.Constant(str(text)) if named := _DECLARED_FUNCTION.fullmatch(text):
                declared.append(Import(_parts(named[1])))
    return Source(digest(canonical(tree)), imports, declared)


def _parts(dotted: str | None) -> tuple[str, ...]:
    return tuple(dotted.split(".")) if dotted else ()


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
