"""Matplotlib's figures and pandas' frames as pictures."""

import io
import re
import subprocess
import sys
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot as plt
from PIL import Image

from boundarylab.plots.picture import Picture
from boundarylab.plots.pyplot import show_open_figures
from boundarylab.plots.values import picture_of, show_result


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    pictures = []
    monkeypatch.setattr(Picture, "viewer", pictures.append)
    plt.switch_backend("svg")  # any will do
    yield pictures
    plt.close("all")


def page_of(value):
    return BeautifulSoup(picture_of(value).html, "html.parser")


def rows_of(value):
    return [[cell.text for cell in row(["th", "td"])] for row in page_of(value)("tr")]


def test_open_figures_are_shown_in_order_described_and_closed(shown):
    plt.plot([1, 2], label="train")
    plt.gca().set(title='A "<b>"', xlabel="C", ylabel="error")
    plt.legend()
    plt.figure()  # blank
    figure, (left, right) = plt.subplots(1, 2)
    left.scatter([1], [2])
    figure.colorbar(right.imshow(np.eye(2)))
    show_open_figures()
    assert [picture.description for picture in shown] == [
        'A figure. A "<b>": Lines of error against C. Legend: train.',
        "A figure of 2 plots. Points. An image.",
    ]
    assert BeautifulSoup(shown[0].html, "html.parser").img["alt"] == shown[0].description
    assert plt.get_fignums() == []


@pytest.mark.parametrize(("inches", "density"), [((3, 2), 3), ((6.4, 4.8), 2.25), ((20, 4), 1)])
def test_a_figure_has_pixels_for_a_dense_screen(inches, density):
    tag = page_of(plt.subplots(figsize=inches)[0]).img
    image = Image.open(io.BytesIO(b64decode(tag["src"].partition(",")[2])))
    assert image.width / int(tag["width"]) == pytest.approx(density, rel=0.01)


def test_a_long_label_is_not_cut_off():
    plt.figure(figsize=(2, 2))
    plt.xlabel("a long label " * 8)
    assert int(page_of(plt.gcf()).img["width"]) > 600


def test_a_detailed_figure_is_compressed():
    plt.scatter(*np.random.default_rng(0).random((2, 500)), c=range(500), edgecolors="k")
    file = io.BytesIO()
    plt.savefig(file, format="png", dpi=225)
    assert len(picture_of(plt.gcf()).html) < len(file.getvalue())


def test_a_figure_is_shown_again_only_if_it_has_changed(shown):
    figure, axes = plt.subplots()
    assert (show_result(figure), len(shown)) == ("", 1)
    figure, axes = plt.subplots()
    picture_of(figure)
    axes.set_title("Later")
    show_open_figures()
    assert shown[1].description == "A figure. Later."


def test_a_frame_is_a_table_of_text():
    frame = pd.DataFrame({"<i>": ["<b>a</b> &amp;", None], "n": [0.5, 2]})
    expected = [["", "<i>", "n"], ["0", "<b>a</b> &amp;", "0.5"], ["1", "NaN", "2.0"]]
    assert rows_of(frame) == expected
    assert rows_of(frame.style.format(precision=1, na_rep="NaN")) == expected
    assert rows_of(frame["n"]) == [["", "n"], ["0", "0.5"], ["1", "2.0"]]
    assert "dtype: float64" in page_of(frame["n"]).text
    assert picture_of([frame]) is picture_of(pd.DataFrame) is None


def test_levels_span_their_rows_and_a_style_is_on_its_cell():
    frame = pd.DataFrame({"n": [1, 3]}, pd.MultiIndex.from_product([["a"], ["x", "y"]]))
    for value in (frame, frame.style):
        assert page_of(value).find(rowspan="2").text == "a"
    marked = page_of(frame.style.highlight_max())(style="background-color:yellow")
    assert [cell.text for cell in marked] == ["3"]


def test_a_large_frame_is_cut_short_and_says_so():
    frame = pd.DataFrame(np.zeros((1000, 100), int))
    assert len(rows_of(frame)) == 12
    assert len(rows_of(frame.iloc[:60, :3])) == 61
    with pd.option_context("display.max_rows", None, "display.max_columns", None):
        for value in (frame, frame.style):
            html = picture_of(value).html
            assert 3000 < len(re.findall("<t[dh]", html)) < 5000
            assert "1,000 rows × 100 columns</div>" in html


def test_nothing_is_imported_for_other_values():
    code = "import sys; from boundarylab.plots.values import show_result\n"
    code += "print(show_result(1), {'numpy', 'pandas', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 set()\n"
