"""The kernel matrix of a training set, without the memory for all n × n of it."""

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import product
from boundarylab.core.numerics.kernels import Kernel, row_cost
from boundarylab.core.steps import Steps

CACHE_VALUES = 5_000_000  # 40 MB
FEWEST_ROWS = 500  # One step needs this many. At the row limit, they take 80 MB.
BAND = 50  # rows


class KernelCache:
    """Computes rows when they are asked for, and keeps them until its store is full."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.kernel, self.X = kernel, np.asfortranarray(X)
        self.against_all = kernel.against(self.X)
        self.diagonal = kernel.diagonal(X)
        self.largest = float(np.abs(self.diagonal).max())
        self._store = np.empty((min(len(X), max(FEWEST_ROWS, CACHE_VALUES // len(X))), len(X)))
        self._slots = np.full(len(X), -1)  # Where each row is in the store, if it is.
        self._used = 0

    def row(self, index: int) -> Floats:
        if self._slots[index] < 0:
            self._make_room(1)
            self.keep(np.array([index]), self.against_all(self.X[index : index + 1]))
        values: Floats = self._store[self._slots[index]].copy()
        return values

    def rows(self, indices: Indices, progress: float) -> Steps[Floats]:
        if self._used < len(self.X):
            missing = indices[self._slots[indices] < 0]
            if self._make_room(len(missing)):
                missing = indices
            for some in batches(len(missing), row_cost(self.X)):
                self.keep(missing[some], self.against_all(self.X[missing[some]]))
                yield progress
        return self._store.take(self._slots[indices], axis=0)

    def whole(self) -> Steps[Floats]:
        """All of a small K. It is symmetric, so each band of rows gives a band of columns too."""
        K, n = self._store, len(self.X)
        for start in range(0, n, BAND):
            band = slice(start, start + BAND)
            K[band, start:] = values = self.kernel(self.X[band], self.X[start:])
            K[start:, band] = values.T
            yield 0.0
        self._slots, self._used = np.arange(n), n
        return K

    def times(self, beta: Floats, progress: float) -> Steps[Floats]:
        """Kβ"""
        used, total = beta.nonzero()[0], np.zeros(len(beta))
        for some in batches(len(used), len(beta)):
            total += product(beta[used[some]], (yield from self.rows(used[some], progress)))
        return total

    def known(self, indices: Indices) -> tuple[Indices, Floats]:
        """Those of these rows that are in the store, and their values."""
        indices = indices[self._slots[indices] >= 0]
        return indices, self._store.take(self._slots[indices], axis=0)

    def keep(self, indices: Indices, values: Floats) -> None:
        """Store rows that are not there yet."""
        start, self._used = self._used, self._used + len(indices)
        self._store[start : self._used] = values
        self._slots[indices] = np.arange(start, self._used)

    def _make_room(self, count: int) -> bool:
        """Empty the store, unless so many more rows will fit. Say if it was emptied."""
        if is_full := self._used + count > len(self._store):
            self._slots[:], self._used = -1, 0
        return is_full
