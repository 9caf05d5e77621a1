"""Files that are known by their SHA-256."""

import hashlib
import ssl
from pathlib import Path

import requests
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from robustpref.core.errors import InputError
from robustpref.core.files import atomic_write
from robustpref.readers.formats.grid import MAX_BYTES, naming, read_bytes

_TIMEOUT = 30  # Seconds.
_BUSY = (408, 429, 500, 502, 503, 504)  # The statuses that may pass.
_CUT_SHORT = requests.exceptions.ChunkedEncodingError  # Raised for any body that ends early.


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
        content = _download(url)
    except requests.RequestException as error:
        raise InputError(f"cannot download {url}: {_reason(error)}. {remedy}") from None
    if _sha256(content) != sha256:
        raise InputError(f"the download of {url} has the wrong SHA-256. {remedy}")
    try:
        with atomic_write(path) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Set data_dir") from None
    return path


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in _BUSY
    return isinstance(error, _CUT_SHORT | requests.ConnectionError | requests.Timeout)


# urllib3's own Retry ends with the headers, so it would not repeat a transfer that is cut short.
@retry(
    retry=retry_if_exception(_may_pass),
    stop=stop_after_attempt(4),
    wait=wait_exponential(),
    reraise=True,
)
def _download(url: str) -> bytes:
    trusted = (
        ssl.get_default_verify_paths().cafile or True
    )  # The system's, which a site may extend.
    with requests.get(url, stream=True, timeout=_TIMEOUT, verify=trusted) as response:
        response.raise_for_status()
        content = bytearray()
        for piece in response.iter_content(2**16):
            content += piece
            if len(content) > MAX_BYTES:
                break
        return bytes(content)


def _reason(error: requests.RequestException) -> str:
    if isinstance(error, _CUT_SHORT):
        return "the transfer was cut short"
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    cause: BaseException = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper
    return getattr(cause, "strerror", None) or str(cause)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
