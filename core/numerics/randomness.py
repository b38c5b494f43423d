"""Seeded random numbers that are the same on every machine and in every release.

A shared link names a seed, so its points must never change. Python promises that of
`Random.random`; NumPy does not of its generators, which are also slow to import in a browser.
"""

import math
from random import Random

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.validation import check_integer


class RandomStream:
    """A stream of random numbers. With no seed, each stream is different."""

    def __init__(self, seed: int | None, name: str = "seed") -> None:
        self._source = Random(None if seed is None else check_integer(name, seed, at_least=0))

    def uniform(self, *shape: int) -> Floats:
        """An array of numbers in [0, 1)."""
        draws = iter(self._source.random, None)
        return np.fromiter(draws, np.float64, math.prod(shape)).reshape(shape)

    def permutation(self, count: int) -> Indices:
        """0 to count − 1, shuffled."""
        return self.uniform(count).argsort()
