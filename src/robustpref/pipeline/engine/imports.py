"""The user's files that their code was seen to load, which no reading of it could foretell.

A key is fixed before its job runs, so these files cannot be hashed into it. Instead each job notes
their contents under a numbered *revision* of the code, and the key holds the number of the first
revision whose notes are all still true. The compiler cache ccache works in much the same way.
"""

import hashlib
import json
import os
import sys
import sysconfig
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from robustpref.core.files import write_text
from robustpref.pipeline import WORKFLOW
from robustpref.pipeline.engine.places import IMPORTS

Fingerprint = Callable[[Path], str]

_NOT_THE_USERS = [
    Path(__file__).parents[2],
    WORKFLOW / "scripts",
    Path(sysconfig.get_path("stdlib")),
]
_WRITING = os.O_WRONLY | os.O_RDWR


def revision(own: Path, key: str, fingerprint: Fingerprint) -> int:
    """`key` is that of the code in `own`, as far as reading it tells."""

    def holds(note: Path) -> bool:
        try:
            from_own, from_project, content = json.loads(note.read_bytes())
        except ValueError:
            return False
        return bool(
            content == fingerprint(own.parent / from_own) == fingerprint(Path(from_project))
        )

    return next(k for k in count() if all(map(holds, Path(IMPORTS, key, str(k)).glob("*.json"))))


class Watcher:
    """An audit hook that sees code being loaded, by `import`, `importlib`, `runpy` or `exec`."""

    def __init__(self, fingerprint: Fingerprint) -> None:
        self._fingerprint, self._project = fingerprint, Path.cwd()
        self._watched: dict[Path, tuple[Path, set[Path]]] = {}
        self._met, self._loaded = set[Path](), list[Path]()
        sys.addaudithook(self._hear)

    def watch(self, own: Path, key: str, number: int, foretold: set[Path]) -> None:
        """A module loads only once, so what one file of the user's loaded counts for them all."""
        notes = self._project / IMPORTS / key / str(number)
        self._watched[own] = notes, {file.resolve() for file in foretold}
        for file in [*self._loaded]:
            self._note(own, file)

    def _hear(self, event: str, about: tuple[Any, ...]) -> None:
        if event == "exec":
            self._meet(getattr(about[0], "co_filename", ""))
        elif event == "import" and about[1]:  # A compiled extension.
            self._meet(about[1])
        elif event == "open" and (name := str(about[0])).endswith(".py"):
            if about[2] & _WRITING:  # Some libraries write a module, and then load it.
                self._met.add(Path(name).absolute())
            self._meet(name)

    def _meet(self, name: str) -> None:
        if name.startswith("<") or (file := Path(name).absolute()) in self._met:
            return
        self._met.add(file)
        if _is_the_users(file.resolve()) and not file.is_dir():
            self._loaded.append(file)
            for own in self._watched:
                self._note(own, file)

    def _note(self, own: Path, file: Path) -> None:
        """By two paths, since a copy of either folder may have a copy of the file beside it."""
        notes, foretold = self._watched[own]
        if file.resolve() not in foretold:
            paths = [
                os.path.relpath(file, start.resolve()) for start in (own.parent, self._project)
            ]
            text = json.dumps([*paths, self._fingerprint(file)])
            write_text(notes / f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.json", text)


def _is_the_users(file: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    return not installed and not any(file.is_relative_to(own.resolve()) for own in _NOT_THE_USERS)
