"""What every format is read into: numbered rows of text cells. And the limits on a file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from robustpref.core.errors import InputError

Row = tuple[int, list[str]]  # With the number that a spreadsheet shows.

MAX_BYTES = 50 * 2**20  # Also after unzipping.
MAX_CELLS = 20_000_000
WORKBOOK, PARQUET = b"PK\x03\x04", b"PAR1"  # How such files begin.


@dataclass(frozen=True)
class Grid:
    """One way to read a file. Iterating gives the rows that hold anything."""

    rows: Callable[[], Iterable[Row]]
    delimiter: str = ""  # Empty unless the file is text.
    named: bool = False  # The format itself names the columns, in the first row.

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows())


@contextmanager
def naming(name: Path | str) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"it is past the limit of {MAX_BYTES >> 20} MB")
    return content


def refuse_unpacked(n_bytes: int = 0, n_cells: int = 0) -> None:
    if n_bytes > MAX_BYTES:
        raise InputError(f"unzipped, it is past the limit of {MAX_BYTES >> 20} MB")
    if n_cells > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_CELLS:,} cells")
