"""Files that are known by their SHA-256."""

import hashlib
import os
import ssl
from itertools import chain, islice
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from tenacity import retry, retry_if_exception_type, stop_after_attempt
from urllib3 import Retry

from robustpref.core.errors import InputError
from robustpref.core.files import atomic_write

_TIMEOUT = 30  # Seconds.
_MOST_PIECES = 2**12  # Of 64 kB. Whatever is longer then fails its checksum.
_RETRIES = Retry(
    total=3,
    other=0,  # Such as a certificate that is not trusted.
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=120,
    raise_on_status=False,
)
_CUT_SHORT = requests.exceptions.ChunkedEncodingError  # Raised for any body that ends early.


def obtain(folder: Path, name: str, sha256: str, source: str) -> Path:
    """The file in the folder or up to two levels below it, downloaded if it is not there."""
    path, url = folder / name, f"{source}/{name}"
    for found in chain(*(sorted(folder.glob("*/" * depth + name)) for depth in range(3))):
        if found.is_file() and _sha256(found.read_bytes()) == sha256:
            return found
    if path.exists():
        raise InputError(f"{path} is not the file at {url}: its SHA-256 differs. Move it away")
    remedy = f"Save that file as {path}, or set data_dir to a folder that has it"
    try:
        content = _download(url)
    except OSError as error:
        raise InputError(f"cannot download {url}: {_reason(error)}. {remedy}") from None
    if _sha256(content) != sha256:
        raise InputError(f"the download of {url} has the wrong SHA-256. {remedy}")
    try:
        with atomic_write(path) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Set data_dir") from None
    return path


# urllib3's own Retry ends with the headers, so it would not repeat a transfer that is cut short.
@retry(retry=retry_if_exception_type(_CUT_SHORT), stop=stop_after_attempt(4), reraise=True)
def _download(url: str) -> bytes:
    """It trusts the certificates that the environment names, or else the system's."""
    named = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    trusted = named or ssl.get_default_verify_paths().cafile or True
    with requests.Session() as session:
        session.mount(url, HTTPAdapter(max_retries=_RETRIES))
        response = session.get(url, stream=True, timeout=_TIMEOUT, verify=trusted)
        response.raise_for_status()
        return b"".join(islice(response.iter_content(2**16), _MOST_PIECES))


def _reason(error: OSError) -> str:
    if isinstance(error, _CUT_SHORT):
        return "the transfer was cut short"
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    cause: BaseException = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper
    return getattr(cause, "strerror", None) or str(cause)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
