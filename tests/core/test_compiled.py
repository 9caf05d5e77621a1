import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from support import ROOT

pytestmark = pytest.mark.slow
CALLEE = "from robustpref.core.compiled import inlined\n@inlined\ndef value(): return {}\n"
DOUBLING = "from robustpref.core.compiled import compiled\n@compiled\ndef f(x): return 2 * x\n"
CALLER = """
from robustpref.core.compiled import compiled
from callee import value
@compiled
def f(): return value()
"""


def program(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    return [sys.executable, "-Bc", "from caller import f; print(f(), len(f.stats.cache_hits))"]


def test_the_cache_is_used_until_a_called_file_changes(tmp_path):
    command = program(tmp_path)

    def run():
        return subprocess.check_output(command, cwd=tmp_path).split()

    assert [run(), run()] == [[b"1", b"0"], [b"1", b"1"]]
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert run() == [b"2", b"0"]


def test_the_garbage_collector_is_left_as_it_was(tmp_path):
    program(tmp_path)
    script = "import gc, caller; gc.set_threshold(123, 4, 5); caller.f(); print(gc.get_threshold())"
    assert (
        subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path) == b"(123, 4, 5)\n"
    )


def test_a_damaged_cache_is_made_again(tmp_path):
    run = partial(subprocess.check_output, program(tmp_path), cwd=tmp_path)
    run()
    [entry] = tmp_path.glob("__pycache__/*")
    entry.write_bytes(entry.read_bytes()[:200])
    assert [run().split(), run().split()] == [[b"1", b"0"], [b"1", b"1"]]


def test_jobs_that_compile_side_by_side_each_keep_their_own_signature(tmp_path):
    (tmp_path / "doubling.py").write_text(DOUBLING)
    show = "from doubling import f; print(f({}), len(f.stats.cache_hits))"
    for hits in "01":
        commands = ([sys.executable, "-Bc", show.format(x)] for x in (1, 0.25, 1j))
        jobs = [subprocess.Popen(c, cwd=tmp_path, stdout=subprocess.PIPE) for c in commands]
        printed = [job.communicate()[0].decode().split() for job in jobs]
        assert printed == [["2", hits], ["0.5", hits], ["2j", hits]]


@pytest.mark.parametrize(("home", "hits"), [("home", b"1"), ("__pycache__", b"0")])
def test_an_install_that_cannot_be_written_uses_the_users_cache_or_none(tmp_path, home, hits):
    (tmp_path / "__pycache__").write_text("")  # A file in its place stops even root.
    others = {k: v for k, v in os.environ.items() if k not in ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
    run = partial(subprocess.check_output, cwd=tmp_path, env=others | {"HOME": tmp_path / home})
    command = program(tmp_path)
    assert [run(command).split(), run(command).split()] == [[b"1", b"0"], [b"1", hits]]


def test_a_change_in_how_code_is_compiled_renews_the_cache(tmp_path):
    package = shutil.copytree(ROOT / "src/robustpref", tmp_path / "elsewhere/robustpref")
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    run = partial(subprocess.check_output, program(tmp_path), cwd=tmp_path, env=environment)
    assert [run().split(), run().split()] == [[b"1", b"0"], [b"1", b"1"]]
    decorators = package / "core/compiled.py"
    decorators.write_text(decorators.read_text().replace('"nogil": True', '"nogil": False'))
    assert run().split() == [b"1", b"0"]


def test_the_stamp_follows_imports_through_other_folders(tmp_path):
    """A constant is frozen into the code, as the fields of a record are."""
    for folder in ("ours", "theirs"):
        (tmp_path / folder).mkdir()
    (tmp_path / "ours/caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text("from theirs import limits\n" + CALLEE.format("limits.N"))
    command = [sys.executable, "-Bc", "from ours.caller import f; print(f())"]
    for value in "12":
        (tmp_path / "theirs/limits.py").write_text(f"N = {value}")
        assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == [value]
