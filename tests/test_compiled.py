import subprocess
import sys

CALLEE = "from robustpref.compiled import inlined\n@inlined\ndef value(): return {}\n"
CALLER = """
from robustpref.compiled import compiled
from callee import value
@compiled
def f(): return value()
"""


def test_the_cache_is_used_until_a_called_file_changes(tmp_path):
    def run():
        program = "from caller import f; print(f(), len(f.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-Bc", program], cwd=tmp_path).split()

    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    assert [run(), run()] == [[b"1", b"0"], [b"1", b"1"]]
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert run() == [b"2", b"0"]
