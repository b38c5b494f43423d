"""A teacher's own material: lessons in the site, Sphinx and MkDocs, and notebooks."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import panel
import pytest
from bokeh.util.paths import static_path
from playwright.sync_api import expect

from boundarylab.cli import main
from boundarylab.core.datasets import RECIPES
from support.browsers import eventually, watched_page
from support.courses import course_page, run_cell, use_soft_margin
from support.drive import Driver
from support.figures import Figure
from support.hosting import hosted
from support.servers import free_port, python_server

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
PANEL_FILES = Path(panel.__file__).parent / "dist"
# The second pane shows what Python holds, which the figure's own HTML could not prove.
NOTEBOOK_CODE = (EXAMPLES / "course_app.py").read_text(encoding="utf-8")
PLAYGROUND_CODE = """import boundarylab, panel
panel.extension()
boundarylab.widget("playground", dataset="moons").servable()
"""
LIVE_CODE = """import matplotlib.pyplot as plt, panel
from sklearn.svm import SVC
from boundarylab import Log, explore, interact, make_dataset

@interact(k=(1, 9))
def show(k=2):
    print("squared", k * k)
    plt.plot([0, k])
    plt.show()

if panel.state.served:
    show.servable()
data = make_dataset("blobs", 40)
panel.Row(explore(SVC(), data.X, data.y, C=Log(0.01, 100))).servable()
"""


def test_a_lesson_becomes_a_page_of_the_site(browser, tmp_path):
    assert main(["build", "--lessons", str(EXAMPLES / "lessons"), "--out", str(tmp_path)]) == 0
    with hosted(tmp_path) as host, watched_page(browser, [host.origin]) as page:
        page.goto(host.url)
        page.get_by_role("link", name="Ripe or not?").click()
        expect(page.locator(".katex").first).to_be_visible()
        figure = Figure(page.locator("boundary-lab")).wait()
        assert figure.results["margin_width"] == pytest.approx(2)
        expect(figure.element.locator(".legend")).to_contain_text("Ripe")
        expect(figure.control("dataset")).to_be_hidden()

        cell = page.locator("boundary-cell")
        expect(run_cell(cell).locator(".failed")).to_contain_text("width([3, 4])")
        cell.get_by_text("Solution", exact=True).click()
        cell.get_by_role("button", name="Put it in the editor").click()
        expect(run_cell(cell).locator(".passed")).to_be_visible()

        page.locator(".next", has_text="What does C buy?").click()
        page.wait_for_url("**/the-cost.html")  # and for its scripts
        note = page.get_by_text("You moved a point")
        figure = Figure(page.locator("boundary-lab")).wait()
        page.locator(".task .kicker").click()
        expect(note).to_be_hidden()
        figure.drag("point", 0, to=(0, 0))
        expect(note).to_be_visible()
        figure.press("Reset")
        expect(note).to_be_hidden()
        page.get_by_text("Answer", exact=True).click()
        page.get_by_role("button", name="Show me").click()
        expect(page.locator(".task.met")).to_contain_text("Done")
        assert page.faults == []


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("sphinx", ["-q", "-W", ".", "site"]), ("mkdocs", ["build", "-q", "--strict"])],
)
def test_a_recipe_gives_a_working_page(browser, site_folder, tmp_path, tool, arguments):
    with course_page(browser, site_folder) as page:
        source = shutil.copytree(EXAMPLES / tool, tmp_path / tool)
        for file in filter(Path.is_file, source.iterdir()):
            file.write_text(file.read_text().replace("https://example.org/lab/", page.lab.url))
        subprocess.run([sys.executable, "-m", tool, *arguments], cwd=source, check=True)
        page.course.folder = source / "site"
        page.goto(page.course.url)
        figure = Figure(page.locator("boundary-lab")).wait()
        assert figure.settings["C"] == 10
        use_soft_margin(figure)

        # To both tools, some of these keys mean "search".
        editor = page.locator("boundary-cell").get_by_role("textbox")
        editor.click()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.type("; sum([6]) / 4")
        output = run_cell(page.locator("boundary-cell"))
        expect(output).to_have_text(re.compile(r"42\s*1\.5"))
        assert [fault for fault in page.faults if "404" not in fault] == []  # it has no icon


def keep_to_this_computer(page, origin):
    """Panel and Bokeh name CDNs for files that their packages also have."""

    def answer(route):
        address = unquote(urlsplit(route.request.url).path)
        if script := re.search(r"/(bokeh[a-z-]*)-[\d.]+\.min\.js$", address):
            file = static_path() / "js" / f"{script[1]}.min.js"
        else:
            file = PANEL_FILES / address.partition("/dist/")[2]
        if file.is_file():
            route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.abort()

    page.context.route(lambda url: url.startswith("http") and not url.startswith(origin), answer)


def use_panel_app(page):
    figure = page.locator(".root.live")
    expect(figure).to_be_visible()
    expect(
        page.get_by_text(re.compile(r"C = 10, the given points have \d+ support"))
    ).to_be_visible()
    expect(figure.locator('[data-control="dataset"]')).to_be_hidden()
    canvas, width = figure.locator("canvas").first, figure.locator(".readouts dd").first
    picture, before = canvas.evaluate("canvas => canvas.toDataURL()"), width.text_content()

    figure.get_by_role("slider").press("Home")
    expect(page.get_by_text(re.compile(r"C = 0\.0+1, the given"))).to_be_visible()
    expect(width).not_to_have_text(before)
    page.wait_for_function(
        "([canvas, picture]) => canvas.toDataURL() !== picture",
        arg=[canvas.element_handle(), picture],
    )

    # The keyboard's ring says where a point is.
    figure.locator("[data-plot]").press("n")
    ring = figure.locator(".ring").bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y - 20, steps=4)
    page.mouse.up()
    expect(page.get_by_text(re.compile(r"C = 0\.0+1, your points"))).to_be_visible()

    page.get_by_role("button", name="Almost hard").click()
    expect(figure.locator('[data-control="C"] .value')).to_have_text("500")

    # A stock widget sets the figure, which drops the edited points, and Reset sets the widget.
    menu = page.get_by_label("Data", exact=True).locator("visible=true")
    menu.select_option(label=RECIPES["blobs"].title)
    vectors = Driver("soft-margin", dataset="blobs", C=500).results["n_support"]
    expect(page.get_by_text(f"the given points have {vectors} support")).to_be_visible()
    figure.get_by_role("button", name="Reset").click()
    expect(menu.locator("option:checked")).to_have_text(RECIPES["overlap"].title)
    # A page that closes before the rest of Reset's answer has come breaks the server's write.
    vectors = Driver("soft-margin", C=10).results["n_support"]
    expect(page.get_by_text(f"C = 10, the given points have {vectors} support")).to_be_visible()
    expect(figure.locator('[data-control="C"] .value')).to_have_text("10")
    expect(width).to_have_text(before)


def use_playground(page):
    """A second model's plot is made when it is first asked for."""
    figure = Figure(page.locator(".root.live"))
    expect(figure.element).to_be_visible()
    figure.choose("model", "Decision tree")
    figure.choose("second_model", "Decision tree")
    expect(figure.plot(1).locator("canvas").first).to_be_visible()
    eventually(lambda: figure.pixels(0, settle=False) == figure.pixels(1, settle=False))
    figure.choose("model", "Nearest neighbours")
    eventually(lambda: figure.pixels(0, settle=False) != figure.pixels(1, settle=False))


def use_live_figures(page):
    """Each is shown once, though one is no cell's last expression and the other is in a layout."""
    figures = page.locator(".root.live")
    expect(figures).to_have_count(2)
    first, second = figures.filter(has_text="Drag a point"), figures.filter(has_text="squared")
    first.locator("[data-plot]").press("n")
    page.keyboard.press("Delete")
    expect(first.locator(".readouts dd").first).to_have_text("39")
    second.get_by_role("slider").press("End")
    expect(second.locator(".printed")).to_have_text("squared 81")
    expect(second.locator(".bitmap img")).to_be_visible()
    second.get_by_role("button", name="Reset").click()  # whose answer is the server's last
    expect(second.locator(".printed")).not_to_have_text("squared 81")
    expect(figures).to_have_count(2)


each_app = pytest.mark.parametrize(
    ("code", "use"),
    [
        (NOTEBOOK_CODE, use_panel_app),
        (PLAYGROUND_CODE, use_playground),
        (LIVE_CODE, use_live_figures),
    ],
    ids=["example", "playground", "live"],
)


@each_app
def test_a_widget_works_under_panel_serve(browser, tmp_path, code, use):
    (tmp_path / "course.py").write_text(code)
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    command = ["panel", "serve", "course.py", "--address", "127.0.0.1", "--port", str(port)]
    command += ["--allow-websocket-origin", f"127.0.0.1:{port}"]
    with (
        python_server(command, log=tmp_path / "log", ready="app running at", cwd=tmp_path),
        watched_page(browser, [origin]) as page,
    ):
        keep_to_this_computer(page, origin)
        page.goto(f"{origin}/course")
        use(page)
    assert "Traceback" not in (tmp_path / "log").read_text()


@each_app
def test_a_widget_works_in_jupyter(browser, tmp_path, code, use):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [cell | {"source": code}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    (tmp_path / "course.ipynb").write_text(json.dumps(notebook))
    port, token = free_port(), secrets.token_hex()
    origin = f"http://127.0.0.1:{port}"
    command = ["jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | {name: str(tmp_path / name) for name in homes} | {"JUPYTER_TOKEN": token}
    with (
        python_server(command, log=tmp_path / "log", ready="is running at", cwd=tmp_path, env=env),
        watched_page(browser, [origin], viewport={"width": 1400, "height": 1500}) as page,
    ):
        keep_to_this_computer(page, origin)
        page.goto(f"{origin}/lab/tree/course.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        use(page)
