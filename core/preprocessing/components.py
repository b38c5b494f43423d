"""Two-dimensional views of many features: principal components, and the pairs that part classes."""

from dataclasses import dataclass

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.preprocessing.scaling import StandardScaler

NEARLY_COLLINEAR = 1e-9  # 1 − correlation² of a pair that is really one feature
TIE_DECIMALS = 9


@dataclass(frozen=True, eq=False)
class Components:
    """The plane along which the standardised features vary most."""

    scaler: StandardScaler
    directions: Floats  # (2, features), of length 1, in standard units
    variance_shares: Floats  # (2,)

    def project(self, X: Floats) -> Floats:
        """Each row's place in the plane: (rows, 2)."""
        return self.scaler.transform(X) @ self.directions.T


def principal_components(X: Floats) -> Components:
    """The first two, as scikit-learn's `PCA(2)` after `StandardScaler`. X needs two features."""
    scaler = StandardScaler().fit(X)
    standard = scaler.transform(X)
    variances, vectors = np.linalg.eigh(standard.T @ standard)  # the smallest first
    directions = vectors[:, :-3:-1].T
    # A direction and its opposite are equally good, so let its largest entry be positive.
    largest = directions[[0, 1], abs(directions).round(TIE_DECIMALS).argmax(axis=1)]
    shares = variances[:-3:-1].clip(0) / (variances.sum() or 1)
    return Components(scaler, directions * np.sign(largest)[:, None], shares)


def best_pairs(X: Floats, y: Indices, count: int) -> list[tuple[int, int]]:
    """The pairs of features with the lowest Wilks' Λ = det W / det T, the best first.

    T is a pair's scatter about its mean and W that about each class's own mean, so Λ is the share
    of the scatter that the classes leave unexplained. It looks for straight borders only.
    """
    standard = StandardScaler().fit_transform(X)
    total = standard.T @ standard
    within = total.copy()
    for label in np.bincount(y).nonzero()[0]:
        sums = standard[y == label].sum(axis=0)
        within -= np.outer(sums, sums) / np.count_nonzero(y == label)
    first, second = np.triu_indices(X.shape[1], 1)
    of_within, of_total = (
        scatter[first, first] * scatter[second, second] - scatter[first, second] ** 2
        for scatter in (within, total)
    )
    usable = (of_total > NEARLY_COLLINEAR * len(X) ** 2).nonzero()[0]
    best = usable[(of_within[usable] / of_total[usable]).argsort(kind="stable")[:count]]
    return list(zip(first[best].tolist(), second[best].tolist(), strict=True))
