"""A cell in Pyodide, where NumPy's default integer has 32 bits, against this Python's 64."""

import sys

import pytest

from support import in_pyodide
from support.whole_numbers import ATTACHED, WRITTEN, drawn, on_a_laptop

pytestmark = pytest.mark.thorough

SEED, COUNT = 1, 2000
LIBRARY = """import numpy as np
def view(flags):
    made = np.arange(2), np.zeros(2, int), flags.astype(int), flags * 2, flags.sum(), np.r_[1]
    return [each.itemsize for each in made], np.intp(0).itemsize, type(np.add).__name__
"""
IN_A_BROWSER = {
    "sys.path.append('/data/site-packages'); import library; library.view(flags)": (
        """[['4', '4', '4', '4', '4', '4'], '4', "'ufunc'"]\n"""
    ),
    "from boundarylab import KFold; sys.modules[KFold.__module__].np.intp(0).itemsize": "4\n",
    # An array that a library made has 32 bits. It widens if it can, and otherwise refuses.
    "x = sys.modules['numpy'].array([52000]); [*(x * x).tolist(), int(np.dot(x, x))]": (
        "['2704000000', '2704000000']\n"
    ),
    "x = sys.modules['numpy'].array([52000]); x *= x; x": "OverflowError",
    "np.random.RandomState(0).negative_binomial(5, 1e-10)": "OverflowError",
    "np.random.RandomState(0).geometric([0.5, 1e-11])": "OverflowError",
    "np.random.RandomState(0).logseries(1 - 1e-15, 50)": "OverflowError",
    "np.random.RandomState(0).binomial(10**10, 0.5)": "OverflowError",
    "flags > 2**31": "OverflowError",
    "np.add.reduceat(a, np.array([2**32]))": "OverflowError",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "attached.py").write_text(ATTACHED)
    (folder / "site-packages").mkdir()
    (folder / "site-packages" / "library.py").write_text(LIBRARY)
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    programs = [*WRITTEN, *drawn(SEED, COUNT), *IN_A_BROWSER]
    (folder / "programs.txt").write_text("\n".join(programs))
    found = in_pyodide.evaluate(
        "import os; os.chdir('/data'); sys.path.insert(0, '')\n"
        "from support.whole_numbers import in_a_cell",
        "[in_a_cell(line) for line in open('programs.txt').read().splitlines()]",
        data=folder,
    )
    return dict(zip(programs, found, strict=True))


@pytest.mark.parametrize("program", WRITTEN, ids=range(len(WRITTEN)))
def test_a_cell_prints_what_a_laptop_prints(program, printed, folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    assert printed[program] == on_a_laptop(program)
    sys.modules.pop("attached", None)


def test_so_it_does_for_random_programs(printed):
    wanted = {program: on_a_laptop(program) for program in drawn(SEED, COUNT)}
    assert sum(text.startswith("('int64'") for text in wanted.values()) > COUNT / 2
    assert {program: printed[program] for program in wanted} == wanted


@pytest.mark.parametrize("program", IN_A_BROWSER, ids=range(len(IN_A_BROWSER)))
def test_a_library_has_numpy_as_it_is(program, printed):
    assert printed[program] == IN_A_BROWSER[program]
