"""The browser's NumPy is another version, with 32-bit indices and no BLAS."""

import pytest
from numpy.testing import assert_allclose

from support import in_pyodide, mixture, wide_fits


def test_the_mixture_figures_hold_in_pyodide(reference):
    index_bytes, results = in_pyodide.evaluate(
        "import numpy; from support import mixture",
        "[numpy.dtype(numpy.intp).itemsize, mixture.reproduce('/data')]",
        data=reference,
    )
    assert index_bytes == 4
    mixture.check(results)


@pytest.mark.thorough
def test_wide_fits_are_the_same_in_pyodide(tmp_path):
    found = in_pyodide.evaluate("from support.wide_fits import answers", "answers()", data=tmp_path)
    for name, expected in wide_fits.answers().items():
        assert_allclose(found[name], expected, rtol=0, atol=1e-8, err_msg=name)
