import os
import threading
from functools import partial

import numpy as np
import pytest

import robustpref as rp
from robustpref.core import parallel
from robustpref.models.held_out import held_out

from support import generated


@pytest.fixture
def eager(monkeypatch):
    """So that quick work goes to other processes too."""
    monkeypatch.setattr(parallel, "_WORTH_STARTING", 0)


@pytest.mark.parametrize("allowed", [1, 2])
def test_work_keeps_its_order_and_its_share_of_the_machine(allowed, eager, monkeypatch):
    def where(number):
        return number, os.getpid(), threading.get_ident(), parallel.threads()

    monkeypatch.setenv("OMP_NUM_THREADS", str(allowed))
    tasks = [partial(where, number) for number in range(9)]
    numbers, _, idents, _ = zip(*parallel.on_threads(tasks), strict=True)
    assert numbers == tuple(range(9))
    assert len(set(idents)) <= allowed
    assert (threading.get_ident() in idents) == (allowed == 1)
    numbers, (first, *others), _, shares = zip(*parallel.in_processes(tasks), strict=True)
    assert (numbers, first, set(shares[1:])) == (tuple(range(9)), os.getpid(), {1})
    assert len(set(others)) <= allowed
    assert (first in others) == (allowed == 1)


def test_quick_work_starts_no_process(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert set(parallel.in_processes([os.getpid] * 5)) == {os.getpid()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "options"), [("lasso", {}), ("sparse", {"sparse_chains": 2, "sparse_sweeps": 300})]
)
def test_the_held_out_test_does_not_depend_on_the_threads(method, options, eager, monkeypatch):
    model, found = rp.fit(generated(noise=0.1).preferences, method, **options), []
    for allowed in "14":
        monkeypatch.setenv("OMP_NUM_THREADS", allowed)
        shares = []
        found.append(held_out(model.learned, shares.append))
        assert (np.diff(shares) >= -0.01).all()
        assert shares[-1] == 1
    assert found[0] == found[1]
    assert found[0].wrong > 0
