"""Matrix products, by the quickest means that this NumPy has."""

import sys

import numpy as np

from boundarylab.core.arrays import Floats

HAS_BLAS = sys.platform != "emscripten"
LONG = 16  # einsum gains only if its inner loop is at least this long.


def product(A: Floats, B: Floats) -> Floats:
    """A @ B, for a table B. In a browser NumPy has no BLAS, and einsum takes about half as long."""
    inner_loop = len(B) if B.flags.f_contiguous else B.shape[1]
    if HAS_BLAS or inner_loop < LONG:
        return A @ B
    result: Floats = np.einsum("...k,kj->...j", A, B)
    return result
