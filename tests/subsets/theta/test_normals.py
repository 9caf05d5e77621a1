import numpy as np
import pytest

from robustpref.subsets.theta.normals import normal_blocks


@pytest.mark.parametrize(
    ("shape", "n_blocks"), [((1_000, 36), 50), ((7, 3), 2_000), ((1, 1), 30_000)]
)
def test_the_numbers_are_numpys_to_the_last_bit(shape, n_blocks):
    """Small blocks run out of random words in the middle of a number."""
    ours, numpys = np.random.default_rng(0), np.random.default_rng(0)
    assert ours.standard_normal() == numpys.standard_normal()
    blocks = normal_blocks(ours, shape)
    found = np.array([next(blocks) for _ in range(n_blocks)])
    assert min(-found.min(), found.max()) > 3.66  # Both tails have a method of their own.
    assert np.array_equal(found, numpys.standard_normal((n_blocks, *shape), np.float32))
