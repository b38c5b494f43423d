"""What each release offered still works. `record.py` wrote down its surface, with its own code."""

import json
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import param
import pytest

import boundarylab
from boundarylab.figure.settings import checked
from boundarylab.lessons.moved import MOVED
from boundarylab.widgets.catalog import widget_class
from promises.record import arguments
from support.drive import Driver
from support.lessons import body

HERE = Path(__file__).parent
# Sections that became whole pages.
TITLES = {"bending-the-boundary": "bending", "kernels": "kernels", "glossary": "glossary"}


def recorded(part):
    """Each entry of each release's record, as parameters."""
    return [
        pytest.param(name, entry, id=f"{path.parent.name}-{name}")
        for path in sorted(HERE.glob(f"*/{part}.json"))
        for name, entry in json.loads(path.read_text()).items()
    ]


def assert_still_gives(now, then, where="results"):
    """There may be more results than there were."""
    if isinstance(then, dict):
        for key in then:
            assert_still_gives(now[key], then[key], f"{where}.{key}")
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_still_gives(*pair, f"{where}[{index}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-5, abs=1e-7), where
    else:
        assert now == then, where


@pytest.fixture(params=sorted(HERE.glob("*/python.json")), ids=lambda path: path.parent.name)
def python(request):
    return json.loads(request.param.read_text())


def test_functions_and_methods_take_the_arguments_that_they_took(python):
    for name, then in python["arguments"].items():
        now = arguments(attrgetter(name)(boundarylab))
        in_order = [argument for argument in then if argument[1]]
        assert now[: len(in_order)] == in_order, name
        defaults = {argument: default for argument, _, default in now}
        assert all(defaults.pop(argument) == default for argument, _, default in then), name
        assert "<class 'inspect._empty'>" not in defaults.values(), f"{name} needs a new argument"
    assert all(issubclass(getattr(boundarylab, name), ValueError) for name in python["errors"])


@pytest.mark.filterwarnings("ignore")
def test_fitted_models_have_what_they_had(python):
    data = boundarylab.make_dataset("moons", 30)
    for name, attributes in python["fitted"].items():
        model = getattr(boundarylab, name)().fit(data.X, data.y)
        assert [own for own in attributes if not hasattr(model, own)] == [], name


def test_the_manuals_import_paths_work(python):
    for path, names in python["paths"].items():
        module = import_module(f"boundarylab.{path}")
        assert [name for name in names if not hasattr(module, name)] == [], path


@pytest.mark.parametrize(("name", "then"), recorded("widgets"))
def test_a_widget_keeps_its_settings_buttons_and_results(name, then):
    driver, kind = Driver(name), widget_class(name)
    assert then["defaults"].items() <= driver.widget.settings().items()
    for setting, values in then["extremes"].items():
        parameter = kind.parameter(setting)
        values = [values] if isinstance(parameter, param.ListSelector) else values
        assert [checked(parameter, value) for value in values] == values
    assert kind.checked_hide(then["buttons"]) == then["buttons"]
    assert_still_gives(driver.results, then["results"])


@pytest.mark.parametrize(("name", "then"), recorded("stored"))
def test_a_link_and_a_project_open_with_their_results(name, then):
    linked, opened = Driver("playground"), Driver("playground")
    assert linked.send(kind="address", fragment=then["link"].partition("#")[2]) == {}
    assert opened.upload("open_file", "work.json", then["project"].encode()) == {}
    for driver in (linked, opened):
        assert_still_gives(driver.results, then["results"])


@pytest.mark.parametrize(("lesson", "anchors"), recorded("anchors"))
def test_a_link_or_saved_work_still_finds_its_section_figure_cell_or_question(lesson, anchors):
    for anchor in anchors:
        home = MOVED[lesson].get(anchor, lesson)
        assert (f' id="{anchor}"' in body(lesson)) == (home == lesson), anchor
        assert f' id="{anchor}"' in body(home) or TITLES.get(anchor) == home, anchor
