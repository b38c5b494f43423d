"""The browser's NumPy is another version, with 32-bit indices and no BLAS."""

from support import in_pyodide, mixture


def test_the_mixture_figures_hold_in_pyodide(reference):
    index_bytes, results = in_pyodide.evaluate(
        "import numpy; from support import mixture",
        "[numpy.dtype(numpy.intp).itemsize, mixture.reproduce('/data')]",
        data=reference,
    )
    assert index_bytes == 4
    mixture.check(results)
