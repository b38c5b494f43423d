"""The support vectors of all an SVC's machines, laid out as scikit-learn and LIBSVM have them."""

from functools import cached_property

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.machine import Machine


class Support:
    """The rows that have α > 0 in any machine. Each view is worked out when it is first needed."""

    def __init__(self, machines: dict[tuple[int, int], Machine], X: Floats, codes: Indices) -> None:
        self._machines, self._X, self._codes = machines, X, codes
        self._n_classes = max(machines)[1] + 1

    @cached_property
    def rows(self) -> Indices:
        """Positions in the training set, one class after another."""
        is_support = np.zeros(len(self._X), dtype=bool)
        for machine in self._machines.values():
            is_support[machine.rows[machine.alpha > 0]] = True
        rows = is_support.nonzero()[0]
        return rows[self._codes[rows].astype(np.uint8).argsort(kind="stable")]  # Bytes sort fast.

    @cached_property
    def vectors(self) -> Floats:
        return self._X[self.rows]

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self._codes[self.rows], minlength=self._n_classes)

    @cached_property
    def coefficients(self) -> Floats:
        """αy against each other class in turn: (classes − 1, support vectors)."""
        table = np.zeros((self._n_classes - 1, len(self._X)))
        for (i, j), machine in self._machines.items():
            table[np.where(machine.y > 0, i, j - 1), machine.rows] = machine.alpha * machine.y
        return table[:, self.rows]
