"""Whether a fitted SVM is optimal, judged without its solver."""

import numpy as np
import pytest
from numpy.testing import assert_allclose


def assert_optimal(model, X, tolerance=1e-6):
    """The KKT conditions, and a duality gap worked out afresh from α and the kernel."""
    assert model.converged_
    for machine in model.machines_.values():
        points, alpha, y, C = X[machine.rows], machine.alpha, machine.y, machine.costs
        margins = y * machine.scores(points)
        assert ((alpha >= 0) & (alpha <= C)).all()
        assert abs(alpha @ y) <= 1e-9 * alpha.sum()
        assert (margins[alpha < C] >= 1 - tolerance).all()
        assert (margins[alpha > 0] <= 1 + tolerance).all()
        assert_allclose(machine.slack, np.maximum(1 - margins, 0), atol=tolerance)
        vectors, beta = machine.support_vectors, machine.coefficients
        dual = alpha.sum() - beta @ machine.kernel.sums(vectors, vectors, beta) / 2
        assert machine.objective == pytest.approx(dual, rel=tolerance)
        assert machine.duality_gap <= tolerance * machine.objective
