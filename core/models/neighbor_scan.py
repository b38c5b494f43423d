"""Exact votes of the k nearest neighbours among many features, where tiles could prune little.

A matrix product estimates the distance from each query to every point. The few points that it
cannot rule out are then measured by subtraction, so that ties fall as they do among tiles.
"""

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.batches import batches
from boundarylab.core.distances import Distances
from boundarylab.core.models.neighbor_votes import Electorate
from boundarylab.core.steps import Steps

UNDERFLOW = 1e-300  # Squares below this have lost digits of their own.


class NeighborScan:
    """Labelled points, ready to vote."""

    def __init__(self, X: Floats, codes: Indices, electorate: Electorate) -> None:
        self.distances, self.codes, self.electorate = Distances(X.copy()), codes, electorate

    def scattered_shares(self, X: Floats) -> Steps[Floats]:
        """Each class's share of the vote: (rows, classes)."""
        shares, points = np.empty((len(X), self.electorate.n_classes)), self.distances.points
        for some in batches(len(X), len(points) + points.size // 64):
            nearest, squared = self._nearest(X[some])
            shares[some] = self.electorate.shares(self.codes[nearest], squared)
            yield some.start / len(X)
        return shares

    def _nearest(self, X: Floats) -> tuple[Indices, Floats]:
        """The k nearest points to each query in turn, and their squared distances."""
        k, points, estimates = self.electorate.k, self.distances.points, self.distances.squared(X)
        kth = np.partition(estimates, k - 1)[:, k - 1, None]
        possible = estimates <= kth * (1 + 4 * self.distances.relative_error) + UNDERFLOW
        queries, candidates = np.divmod(possible.ravel().nonzero()[0], len(points))
        squared = np.empty(len(queries))
        for some in batches(len(queries), X.shape[1]):
            gaps = X[queries[some]] - points[candidates[some]]
            squared[some] = np.square(gaps, out=gaps).cumsum(axis=1)[:, -1]  # Summed in order.
        if len(queries) == k * len(X):
            return candidates, squared
        ranked = np.lexsort((squared, queries))  # The sort is stable, so earlier rows win a tie.
        firsts = queries.searchsorted(np.arange(len(X)))
        chosen = np.sort(ranked[firsts[:, None] + np.arange(k)], axis=None)
        return candidates[chosen], squared[chosen]
