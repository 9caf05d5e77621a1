import numpy as np

from robustpref.core.errors import InputError
from robustpref.pipeline.engine.costs import costs, mixed_versions
from robustpref.pipeline.engine.places import CACHE
from robustpref.pipeline.engine.store import is_intact, load, save
from robustpref.subsets.experiments.trial import Verdicts


def test_files_from_two_versions_of_a_library_bring_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [tmp_path.joinpath(CACHE, block, "gp-0.npz").relative_to(tmp_path) for block in "ab"]
    save(files[0], [Verdicts(np.ones(3))])
    assert not mixed_versions(costs(files[:1]))
    monkeypatch.setattr(np, "__version__", "1.0")
    save(files[1], [])
    frame = costs(files)
    [warning] = mixed_versions(frame)
    assert "mix numpy 1.0 and" in warning
    assert (frame["records"].tolist(), frame["memory_mb"].min() > 10) == ([1, 0], True)


def test_no_flipped_byte_changes_a_file_unnoticed(tmp_path):
    path, values = tmp_path / "file.npz", np.arange(20)
    save(path, [Verdicts(values)])
    content = path.read_bytes()
    for place in range(len(content)):
        path.write_bytes(content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :])
        try:
            [record] = load(path, Verdicts)
        except InputError:
            assert not is_intact(path)
        else:
            np.testing.assert_array_equal(record.values, values)
