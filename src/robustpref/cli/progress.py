"""A sign of life on standard error, for work that takes more than a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

_BAR = 24  # Characters.


@contextmanager
def showing(activity: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to tell the share that is done. Without that, the time alone is shown."""
    shares, finished, start, live = [0.0], Event(), monotonic(), sys.stderr.isatty()

    def tick() -> None:
        shown = False
        while not finished.wait(0.5 if live else 10):
            text = f"{activity}: {shares[0]:.0%}" if shares[0] else activity
            if live and shares[0]:
                text += f" [{'#' * round(_BAR * shares[0]):-<{_BAR}}]"
            if _is_compiling():
                text = "Compiling, which only the first run needs"
            line = f"{text} ({monotonic() - start:.0f} s)"
            _show(f"\r{line}\x1b[K" if live else f"{line}\n")
            shown = True
        if shown and live:
            _show("\r\x1b[K")

    def tell(share: float) -> None:
        shares[0] = share

    ticker = Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield tell
    finally:
        finished.set()
        ticker.join()


def _is_compiling() -> bool:
    """Without importing Numba for a command that does not need it."""
    return getattr(sys.modules.get("robustpref.core.compiled"), "is_compiling", bool)()


def _show(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
