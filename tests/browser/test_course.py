"""The programs in docs/examples/course print in a cell what they print under scikit-learn."""

import re
from pathlib import Path

import pytest

from support.browsers import watched_page
from support.cells import CellOnPage, cell_html

PROGRAMS = sorted((Path(__file__).resolve().parents[2] / "docs/examples/course").glob("*.py"))


@pytest.fixture(scope="module")
def cell(browser, host):
    with watched_page(browser, [host.origin]) as page:
        page.goto(host.page(f'<script src="embed.js"></script>{cell_html("1")}', "course.html"))
        yield CellOnPage(page.locator("boundary-cell"))
        assert page.faults == []


def test_there_are_ten_and_numpy_random_waits_for_the_first_shuffle(cell):
    assert len(PROGRAMS) == 10
    code = """import sys
from boundarylab import KFold, train_test_split
list(KFold(2).split([1, 2, 3]))
print("numpy.random" in sys.modules)
train_test_split([1, 2, 3], random_state=2**32 - 1)
print("numpy.random" in sys.modules)
"""
    assert cell.run(code).split() == ["False", "True"]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_our_estimators_print_the_same(program, cell, capsys):
    source = program.read_text("utf-8")
    exec(source, {})
    expected = capsys.readouterr().out.strip()
    assert re.search(r"\d\.\d\d", expected)
    assert (
        cell.run(re.sub(r"from sklearn\.\w+ import", "from boundarylab import", source)) == expected
    )
