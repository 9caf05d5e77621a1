"""Random streams that depend on what they are for, never on the order of the work."""

import hashlib
import json

import numpy as np


def derive_seed(seed: int, *purpose: str | float) -> int:
    digest = hashlib.sha256(json.dumps([seed, *purpose]).encode()).digest()
    return int.from_bytes(digest[:8]) >> 1  # Fits a signed 64-bit integer.


def generator(seed: int, stage: str) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, stage))
