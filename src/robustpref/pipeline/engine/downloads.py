"""Files that are known by their SHA-256."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from robustpref.errors import InputError
from robustpref.files import atomic_write
from robustpref.readers.formats.grid import MAX_BYTES, naming, read_bytes

_TIMEOUT = 30  # Seconds.


def read_unchanged(path: Path, sha256: str) -> bytes:
    with naming(path):
        content = read_bytes(path)
    if _sha256(content) != sha256:
        raise InputError(f"{path} changed after the run began. Run again")
    return content


def obtain(folder: Path, name: str, sha256: str, source: str) -> Path:
    """The file in the folder or up to two levels below it, downloaded if it is not there."""
    path, url = folder / name, f"{source}/{name}"
    for found in (
        found for depth in range(3) for found in sorted(folder.glob("*/" * depth + name))
    ):
        if found.is_file() and _sha256(found.read_bytes()) == sha256:
            return found
    if path.exists():
        raise InputError(f"{path} is not the file at {url}: its SHA-256 differs. Move it away")
    remedy = f"Save that file as {path}, or set data_dir to a folder that has it"
    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            content = response.read(MAX_BYTES)
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise InputError(f"cannot download {url}: {reason}. {remedy}") from None
    if _sha256(content) != sha256:
        raise InputError(f"the download of {url} has the wrong SHA-256. {remedy}")
    try:
        with atomic_write(path) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Set data_dir") from None
    return path


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
