from dataclasses import asdict

import numpy as np
import pytest

import robustpref as rp
from robustpref.pipeline.engine import store
from robustpref.subsets.experiments.trial import Trial

from support import generated


@pytest.fixture
def saved(tmp_path):
    store.save(tmp_path / "data.npz", [generated(0), generated(1)])
    return tmp_path / "data.npz"


def test_records_come_back_whole(saved):
    (_, loaded), original = store.load(saved, Trial), generated(1)
    assert (loaded.coordinates, loaded.seed) == (original.coordinates, original.seed)
    assert loaded.preferences.items == original.preferences.items
    assert type(loaded.preferences.block) is type(original.preferences.block)
    np.testing.assert_equal(asdict(loaded.preferences), asdict(original.preferences))
    np.testing.assert_equal(vars(loaded.questions), vars(original.questions))


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_named(saved, share):
    content = saved.read_bytes()
    saved.write_bytes(content[: int(share * len(content))])
    with pytest.raises(rp.InputError, match=r"data\.npz is damaged"):
        store.load(saved, Trial)


def test_a_newer_format_is_refused(saved, monkeypatch):
    monkeypatch.setattr(store, "FORMAT_VERSION", 0)
    with pytest.raises(rp.InputError, match="newer robustpref"):
        store.load(saved, Trial)


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(saved, monkeypatch):
    def fill_the_disk(stream, **_):
        stream.write(b"PK")
        raise OSError("No space left on device")

    content = saved.read_bytes()
    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        store.save(saved, [generated(2)])
    assert saved.read_bytes() == content
    assert list(saved.parent.iterdir()) == [saved]
