"""64-bit hashes. Stored runs hold these values, so they must never change."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, inline="always")
def mix(value: np.uint64) -> np.uint64:
    """Scramble one value, or an array of them, with the SplitMix64 finaliser."""
    value = value + np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


def name_hashes(names: Sequence[str]) -> np.ndarray:
    """One hash per label name, so a label means the same in every file. No names give `[0]`."""
    digests = b"".join(hashlib.blake2b(name.encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(digests or bytes(8), dtype="<u8").copy()
