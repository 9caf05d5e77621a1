"""A sign of life on standard error, for work that takes more than a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

_COMPILING = "Compiling, which only the first run needs"
_SECONDS_BETWEEN_LINES = 10  # In a log, where no bar can be redrawn.


@contextmanager
def showing(activity: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to tell the share that is done. Without that, the time alone is shown."""
    finished, live = Event(), sys.stderr.isatty()
    words, drawn, share, _ = Progress.get_default_columns()
    columns = [words, *([drawn] if live else []), share, TimeElapsedColumn()]
    console = Console(stderr=True)
    bar = Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False
    )
    task = bar.add_task(activity, total=None)

    def tick() -> None:
        while not finished.wait(0.5 if live else _SECONDS_BETWEEN_LINES):
            bar.update(task, description=_COMPILING if _is_compiling() else activity)
            if live:
                bar.start()
                bar.refresh()
            else:
                console.print(bar.get_renderable())

    (ticker := Thread(target=tick, daemon=True)).start()
    try:
        yield lambda share: bar.update(task, total=1, completed=share)
    finally:
        finished.set()
        ticker.join()
        if live:
            bar.stop()


def _is_compiling() -> bool:
    """Without importing Numba for a command that does not need it."""
    return getattr(sys.modules.get("robustpref.core.compiled"), "is_compiling", bool)()
