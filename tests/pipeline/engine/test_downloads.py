import hashlib
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

import robustpref as rp
from robustpref.pipeline.engine.downloads import obtain
from robustpref.pipeline.rankings.catalogue import BENCHMARKS

from support import public_file

CONTENT = b"0.5,2,1\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def source(tmp_path_factory):
    served = tmp_path_factory.mktemp("served")
    (served / "good.txt").write_bytes(CONTENT)
    (served / "other.txt").write_bytes(b"<html>Please log in</html>")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def offline():
    with socket.socket() as held:  # Bound but not listening, so it refuses.
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_a_download_is_kept_and_then_needs_no_network(tmp_path, source, offline):
    path = obtain(tmp_path / "data/deep", "good.txt", SHA256, source)
    assert (path, path.read_bytes()) == (tmp_path / "data/deep/good.txt", CONTENT)
    assert obtain(tmp_path, "good.txt", SHA256, offline) == path


def test_a_failure_says_which_file_to_put_where(tmp_path, source, offline):
    for name, url in [("good.txt", offline), ("absent.txt", source), ("other.txt", source)]:
        with pytest.raises(rp.InputError) as refusal:
            obtain(tmp_path, name, SHA256, url)
        assert f"{url}/{name}" in str(refusal.value)
        assert f"Save that file as {tmp_path / name}" in str(refusal.value)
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
