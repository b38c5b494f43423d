"""A figure puts a failed fit into words, and never warns. Nor does what we ship as an example."""

import re
from html import unescape
from pathlib import Path

import pytest

from boundarylab.core.models import logistic
from boundarylab.core.models.svm import binary
from support.cells import parse_cell, run, shipped_cells
from support.drive import Driver

pytestmark = pytest.mark.filterwarnings("error")
PROGRAMS = sorted((Path(__file__).parents[3] / "docs/examples/course").glob("*.py"))
FITTING = ["margin", "soft-margin", "kernel", "lift", "losses", "multiclass", "cross-validation"]


def message(driver):
    return unescape(re.search('<p class="message".*?>(.*?)</p>', driver.state["markup"])[1])


@pytest.mark.parametrize("name", [*FITTING, "playground"])
def test_a_figure_says_so_at_first_and_from_memory(name, monkeypatch):
    assert "converge" not in message(Driver(name))
    monkeypatch.setattr(binary, "scores_agree", lambda *_: False)
    monkeypatch.setattr(logistic, "weights_are_optimal", lambda *_: False)
    driver = Driver(name)
    first = message(driver)
    assert "did not converge" in first
    driver.send(kind="redraw")
    assert message(driver) == first


def test_a_kernel_that_breaks_down_is_not_drawn(monkeypatch):
    monkeypatch.setattr(binary, "scores_agree", lambda *_: False)
    monkeypatch.setattr(binary, "margin_violation", lambda *_: float("nan"))
    for driver in (Driver("kernel"), Driver("playground", model="svm")):
        assert "too large" in message(driver)
        assert driver.results.get("train_error") is None


def test_a_network_among_four_models_says_when_it_stopped_early():
    assert "Network, stopped early" in Driver("compare", dataset="spirals").state["markup"]
    assert "stopped early" not in Driver("compare", dataset="ring").state["markup"]


def test_a_curve_counts_its_failed_fits():
    driver = Driver("playground", model="mlp", epochs=2, cross_validate=True, folds=2)
    assert "Of its 12 fits, 12 did not converge." in message(driver)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_of_the_course_runs_without_a_warning(program, capsys):
    exec(program.read_text("utf-8"), {})
    assert capsys.readouterr().out


@pytest.mark.filterwarnings("always")
def test_no_cell_of_a_lesson_has_a_fit_that_fails():
    for name, text in shipped_cells():
        cell = parse_cell(text)
        for code in filter(None, (cell.starter, cell.solution)):
            assert "ConvergenceWarning" not in str(run(code, cell.check)), name
