"""The support vectors of all an SVC's machines, laid out as scikit-learn and LIBSVM have them."""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.machine import Machine
from boundarylab.core.steps import Steps


class Support(NamedTuple):
    rows: Indices  # Positions in the training set, one class after another
    counts: Indices  # How many each class has
    coefficients: Floats  # αy against each other class in turn: (classes − 1, support vectors)


def gather_support(
    machines: dict[tuple[int, int], Machine], codes: Indices, n_classes: int
) -> Steps[Support]:
    """Collect the rows that have α > 0 in any machine."""
    coefficients = np.zeros((n_classes - 1, len(codes)))
    is_support = np.zeros(len(codes), dtype=bool)
    for (i, j), machine in machines.items():
        rows = machine.rows[machine.alpha > 0]
        coefficients[np.where(codes[rows] == j, i, j - 1), rows] = machine.coefficients
        is_support[rows] = True
        yield 1.0
    rows = is_support.nonzero()[0]
    rows = rows[codes[rows].astype(np.uint8).argsort(kind="stable")]  # Bytes sort in linear time.
    return Support(rows, np.bincount(codes[rows], minlength=n_classes), coefficients[:, rows])
