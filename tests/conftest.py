import gc
import signal

import pytest
from threadpoolctl import threadpool_limits

import robustpref.model  # noqa: F401  Loads the BLAS libraries, so that the limit reaches them.


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As in a Snakemake job. Threads only slow matrices this small."""
    with threadpool_limits(1):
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
