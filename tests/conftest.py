import gc
import io
import shlex
import signal
from contextlib import nullcontext

import pytest
from threadpoolctl import threadpool_limits

import robustpref.models.model  # noqa: F401  Loads the BLAS libraries, so that the limit reaches them.
from robustpref.cli.main import main


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As in a Snakemake job. Threads only slow matrices this small."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session", autouse=True)
def state_of_their_own(tmp_path_factory):
    """The commands note what they wrote, which must not reach the developer's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="module", autouse=True)
def quick_garbage_collection():
    """Each collection would go over all that earlier modules loaded, and Holm's correction in
    statsmodels asks for one at every call."""
    gc.collect()
    gc.freeze()


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a line in this process and an empty folder. Gives what it printed, or its refusal."""
    monkeypatch.chdir(tmp_path)

    def run(line, typed="", status=0):
        monkeypatch.setattr("sys.argv", ["robustpref", *shlex.split(line)])
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit, match=str(status)) if status else nullcontext():
            main()
        return capsys.readouterr()[bool(status)]

    return run
