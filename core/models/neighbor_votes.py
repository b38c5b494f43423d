"""Counting the votes of each query's k nearest neighbours."""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices


class Electorate(NamedTuple):
    k: int
    n_classes: int
    by_distance: bool

    def shares(self, codes: Indices, squared: Floats) -> Floats:
        """(queries, classes), given the neighbours' classes and squared distances, k at a time."""
        count = len(codes) // self.k
        ballots = codes + np.repeat(np.arange(count) * self.n_classes, self.k)
        weights = self._inverse_distances(squared) if self.by_distance else None
        votes = np.bincount(ballots, weights, count * self.n_classes).reshape(count, -1)
        shares: Floats = votes / (votes.sum(axis=1, keepdims=True) if self.by_distance else self.k)
        return shares

    def _inverse_distances(self, squared: Floats) -> Floats:
        """1 / distance; but a query that lies exactly on some points hears only from those."""
        distances = np.sqrt(squared).reshape(-1, self.k)
        touching = distances == 0
        with np.errstate(divide="ignore"):
            return np.where(touching.any(axis=1, keepdims=True), touching, 1 / distances).ravel()
