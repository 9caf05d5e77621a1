"""The two ways in which the package declines to give a result."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_LONGEST_QUOTE = 80
_LONGEST_MESSAGE = 1_000


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause."""

    def __init__(self, message: object = "", *more: object) -> None:
        super().__init__(_shortened(str(message), _LONGEST_MESSAGE), *more)


class SolverError(RuntimeError):
    """A numerical routine gave no trustworthy answer. Never reported as an abstention."""


def quoted(text: str) -> str:
    """A user's text for a message, however long it is."""
    return repr(_shortened(text, _LONGEST_QUOTE))


def _shortened(text: str, most: int) -> str:
    """Both ends stay: a message ends with its remedy."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    choices = list(known)
    if nearest := get_close_matches(word[:_LONGEST_MESSAGE], choices, n=1):
        return f"did you mean {nearest[0]!r}?"
    return "choose from " + ", ".join(map(quoted, choices))


@contextmanager
def exit_on_refusal() -> Iterator[None]:
    """Turn bad input into one message and exit status 2."""
    try:
        yield
    except InputError as error:
        print(f"robustpref: {error}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        raise SystemExit(2) from None


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Put a file's name, if there is one, before any refusal."""
    try:
        yield
    except InputError as error:
        if name is None:
            raise
        raise InputError(f"{name}: {error}") from None
