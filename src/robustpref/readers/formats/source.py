"""Opens a file: unpacks it, and hands it to the parser of its format. Its content alone decides."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipFile

from robustpref.core.errors import InputError, naming, suggestion
from robustpref.core.names import some
from robustpref.readers.formats import arff, batches, frames, json_lines
from robustpref.readers.formats.batches import USUAL, Limits, Source, refuse_size
from robustpref.readers.formats.text import Opener, open_text
from robustpref.readers.roles import FileLayout

_PACKED: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_COMPRESSIONS = ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA
_LABELLED = {rb"\$FL[23]": "SPSS", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": "Stata"}
_AS_CSV = "Save its table as XLSX or CSV"
_PGN = rb'\s*(\[\w+ "[^\n]*?"\]\s*){2}'
_BLT = rb"\s*\d+ +\d+ *(#[^\n]*)?\r?\n(-[-\d ]+\r?\n)?([(\d][^\n,;]* 0 *\r?\n)+(0\s|[^\n]*\Z)"
_FOREIGN = {
    rb"\xd0\xcf\x11\xe0": f"an old or a locked workbook. {_AS_CSV}",
    rb"(?s)PK.{28}mimetype": f"an OpenDocument file. {_AS_CSV}",
    rb"%PDF-": f"a PDF document. {_AS_CSV}",
    rb"SQLite format": f"an SQLite database. {_AS_CSV}",
    rb"ARROW1|FEA1": "a Feather file. Save it as Parquet or CSV",
    rb"(RD[XA]\d\n)?X\n\0": "an R data file. Export its table with write.csv",
    rb"(?i)\s*<(\?xml|!doctype|html|table)": f"HTML or XML. {_AS_CSV}",
    _PGN: "a PGN file of chess games. Export a table with the columns White, Black and Result",
    _BLT: "a BLT file of ballots. Export a line per ballot, with its count, as in 6: ash > elm",
}


@contextmanager
def opened(given: Any, layout: FileLayout, limits: Limits = USUAL) -> Iterator[Source]:
    """From a path, a DataFrame or a file's content. Any refusal meanwhile names the path."""
    if hasattr(given, "columns") and hasattr(given, "iloc"):
        yield frames.open_frame(given)
        return
    if not isinstance(given, str | os.PathLike | bytes):
        raise InputError(f"give a path or a DataFrame, not {type(given).__name__}")
    with naming(None if isinstance(given, bytes) else Path(given)):
        try:
            yield _open(_opener(given, limits), layout, limits)
        except UnicodeError:
            encoding = layout.encoding or "text"
            raise InputError(f"it is not {encoding} throughout; set encoding") from None
        except (EOFError, zlib.error, lzma.LZMAError, OSError, BadZipFile) as error:
            reason = getattr(error, "strerror", None) or "it is a damaged workbook or archive"
            raise InputError(f"cannot be read: {reason}") from None


def _opener(given: Any, limits: Limits) -> Opener:
    if isinstance(given, bytes):
        return partial(io.BytesIO, given)
    if not (path := Path(given)).is_file():  # A pipe can be read only once.
        return partial(io.BytesIO, _whole(lambda: path.open("rb")))
    refuse_size(path.stat().st_size, most=limits.n_bytes)
    return lambda: path.open("rb")


def _whole(opener: Opener) -> bytes:
    with opener() as stream:
        refuse_size(len(content := stream.read(batches.MAX_BYTES + 1)))
    return content


def _open(opener: Opener, layout: FileLayout, limits: Limits, depth: int = 0) -> Source:
    with opener() as stream:
        start = stream.read(2**12).removeprefix(BOM_UTF8)

    def found(kinds: dict[bytes, Any]) -> Any:
        return next((kind for pattern, kind in kinds.items() if re.match(pattern, start)), None)

    if foreign := found(_FOREIGN) or (depth > 2 and "an archive of archives. Unpack it"):
        raise InputError(f"this is {foreign}")
    if unpack := found(_PACKED):
        return _open(lambda: unpack(opener()), layout, limits, depth + 1)
    if depth and start.startswith((b"PK\x03\x04", b"PAR1")):  # These are read from their ends.
        opener = partial(io.BytesIO, _whole(opener))
    if start.startswith(b"PK\x03\x04"):
        archive = ZipFile(opener())
        if not any(name.startswith(("xl/", "[Content")) for name in archive.namelist()):
            member, sheet = _member(archive, layout.sheet)
            return _open(partial(archive.open, member), layout.but(sheet=sheet), limits, depth + 1)
        from robustpref.readers.formats.workbook import open_workbook

        refuse_size(sum(entry.file_size for entry in archive.infolist()), how="unzipped, ")
        return open_workbook(io.BytesIO(_whole(opener)), layout.sheet)
    if start.startswith(b"PAR1"):
        return frames.open_parquet(opener)
    if kind := found(_LABELLED):
        return frames.open_labelled(io.BytesIO(_whole(opener)), kind)
    source = open_text(opener, layout.encoding, limits)
    if arff.START.match(text := source.start(2**18)):
        refuse_size(source.n_bytes)
        return arff.open_arff(source)
    if source.text and json_lines.START.match(text):
        return json_lines.open_json(source, source.text, text.lstrip().startswith("["))
    return source


def _member(archive: ZipFile, name: str | None) -> tuple[str, str | None]:
    """And the sheet within it. A Mac adds hidden files."""
    names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
    if any(e.flag_bits & 1 or e.compress_type not in _COMPRESSIONS for e in archive.infolist()):
        raise InputError("the archive has a password, or an unusual compression; unpack it")
    if len(names) == 1:
        return names[0], None if name == names[0] else name
    if name is None:
        raise InputError(f"the archive has several files: {some(names)}. Set sheet to one")
    if name not in names:
        raise InputError(f"the archive has no file {name!r}; {suggestion(name, names)}")
    return name, None
