import hashlib
import shutil
import socket
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

import robustpref as rp
from robustpref.pipeline.engine.downloads import obtain
from robustpref.pipeline.rankings.catalogue import BENCHMARKS

from support import needed, public_file

CONTENT = b"0.5,2,1\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
# A status, a body and the length that is announced.
BUSY, ABSENT, CUT = (503, b"", 0), (404, b"", 0), (200, CONTENT[:3], len(CONTENT))
LOGIN = (200, b"Please log in", 13)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=seconds.append))
    return seconds


@pytest.fixture
def answers():
    """What the server sends in turn, before it sends the whole file."""
    return []


@pytest.fixture
def server(answers):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = answers.pop(0) if answers else (200, CONTENT, len(CONTENT))
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            if status == 429:
                self.send_header("Retry-After", "17")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        yield server
        server.shutdown()


@pytest.fixture
def source(server):
    Thread(target=server.serve_forever, args=[0.01]).start()
    return f"http://127.0.0.1:{server.server_port}"


@pytest.fixture
def secure(server, tmp_path_factory):
    """The address of a server with a certificate of its own making, and that certificate."""
    key, certificate = (tmp_path_factory.mktemp("tls") / name for name in ("key", "certificate"))
    making = f"req -x509 -newkey rsa:2048 -nodes -keyout {key} -out {certificate} -subj /CN=test"
    openssl = needed("openssl", shutil.which("openssl"))
    subprocess.run([openssl, *making.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    Thread(target=server.serve_forever, args=[0.01]).start()
    return f"https://127.0.0.1:{server.server_port}", certificate


@pytest.fixture
def offline():
    with socket.socket() as held:  # Bound but not listening, so it refuses.
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_a_download_is_kept_and_then_needs_no_network(tmp_path, source, offline):
    path = obtain(tmp_path / "data/deep", "good.txt", SHA256, source)
    assert (path, path.read_bytes()) == (tmp_path / "data/deep/good.txt", CONTENT)
    assert obtain(tmp_path, "good.txt", SHA256, offline) == path


def test_a_busy_server_and_a_cut_transfer_are_tried_again(tmp_path, source, answers, waits):
    answers += [BUSY, CUT, BUSY, BUSY, BUSY]
    assert obtain(tmp_path, "good.txt", SHA256, source).read_bytes() == CONTENT
    assert waits == [2, 4]


def test_a_server_is_left_alone_for_as_long_as_it_asks(tmp_path, source, answers, waits):
    answers.append((429, b"", 0))
    assert obtain(tmp_path, "good.txt", SHA256, source).read_bytes() == CONTENT
    assert waits == [17]


def test_a_certificate_is_refused_at_once_unless_it_is_named(tmp_path, secure, waits, monkeypatch):
    url, certificate = secure
    with pytest.raises(rp.InputError, match="certificate verify failed"):
        obtain(tmp_path, "good.txt", SHA256, url)
    assert not waits
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert obtain(tmp_path, "good.txt", SHA256, url).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([], ": Connection refused"),
        ([BUSY] * 4, ": the server answered 503 Service Unavailable"),
        ([CUT] * 4, ": the transfer was cut short"),
        ([ABSENT], ": the server answered 404 Not Found"),
        ([LOGIN], " has the wrong SHA-256"),
    ],
)
def test_a_failure_says_why_and_which_file_to_put_where(
    tmp_path, source, offline, answers, sent, cause
):
    answers += sent
    url = source if sent else offline
    with pytest.raises(rp.InputError) as refusal:
        obtain(tmp_path, "good.txt", SHA256, url)
    assert f"{url}/good.txt{cause}. Save that file as {tmp_path}/good.txt" in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_another_file_of_that_name_is_neither_used_nor_replaced(tmp_path, source):
    (tmp_path / "good.txt").write_text("mine")
    with pytest.raises(rp.InputError, match="SHA-256 differs"):
        obtain(tmp_path, "good.txt", SHA256, source)
    assert (tmp_path / "good.txt").read_text() == "mine"


@pytest.mark.parametrize("name", BENCHMARKS)
def test_the_catalogue_describes_the_public_files(name):
    content, (features, sha256) = (
        public_file(f"orderings/{name}.txt", "rankings").read_bytes(),
        BENCHMARKS[name],
    )
    assert hashlib.sha256(content).hexdigest() == sha256
    ordering = sorted(map(int, content.splitlines()[0].split(b",")[features:]))
    assert ordering == list(range(1, len(ordering) + 1))
