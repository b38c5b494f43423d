"""What a student does, in Firefox and in WebKit, which is Safari's engine."""

import json

import pytest
from selenium.webdriver import Keys

from support import engines
from support.cells import WALLED_IN, WALLS_HOLD
from support.hosting import SUB_PATH, hosted
from support.shows import MEASURE

FIGURE = """document.querySelector('boundary-lab[widget="soft-margin"]')"""
CELL = "document.querySelector('boundary-cell')"
# Whether Python calls C through the module that needs wasm-GC. It keeps a pointer to it, or 0.
USES_WASM_GC = """
from pyodide_js import _module as m
offset = m.HEAP32[m.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET // 4]
m.HEAP32[(m.__PyRuntime + offset) // 4] != 0
"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def engine(request, tmp_path_factory):
    with getattr(engines, request.param)(tmp_path_factory.mktemp(request.param)) as running:
        yield running


def visit(engine, address, element="boundary-lab"):
    engine.open(address)
    engine.wait_for(f"customElements.get('{element}')")


def press(engine, host, label):
    buttons = f"[...{host}.shadowRoot.querySelectorAll('button')]"
    button = f"{buttons}.find((one) => (one.ariaLabel ?? one.textContent) === '{label}')"
    engine.evaluate(f"{button}.closest('details')?.toggleAttribute('open', true)")
    engine.evaluate(f"{button}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
    engine.evaluate(button).click()


def start(engine, code):
    engine.evaluate(f"{CELL}.set({{code: {json.dumps(code)}}})")
    press(engine, CELL, "Run")


def run(engine, code):
    start(engine, code)
    engine.wait_for(f"{CELL}.getAttribute('status') === 'idle'")
    return engine.evaluate(f"{CELL}.get()")["results"]["output"].strip()


def pasted(engine):
    """What the clipboard holds."""
    field = engine.evaluate("document.body.appendChild(document.createElement('textarea'))")
    field.send_keys(Keys.CONTROL + "v")
    engine.wait_for("document.body.lastChild.value")
    return field.get_property("value")


def test_a_lesson_and_its_cell(engine, site):
    visit(engine, f"{site}lessons/margins.html")
    # `get` rejects if a figure fails.
    every = "Promise.all([...document.querySelectorAll('boundary-lab')].map((one) => one.get()))"
    assert all(state["results"] for state in engine.evaluate(every))

    # The third step brings in C's slider.
    story = f"{FIGURE}.closest('.staged')"
    engine.evaluate(f"{story}.scrollIntoView({{behavior: 'instant'}})")
    for count in ("2 of 4", "3 of 4"):
        engine.evaluate(f"{story}.querySelector('.stepper .primary')").click()
        engine.wait_for(f"{story}.querySelector('.count').textContent === '{count}'")
    assert "slack" not in engine.evaluate(f"{FIGURE}.get()")["settings"]["omit"]

    engine.evaluate(f"{FIGURE}.set({{C: 100, points: [[-2, 0, 0], [0, 0, 0], [2, 0, 1]]}})")
    assert engine.evaluate(f"{FIGURE}.get()")["results"]["margin_width"] == pytest.approx(2)
    picture = engine.picture(engine.inside(FIGURE, ".canvas > div"))

    engine.drag(engine.inside(FIGURE, "[data-plot]"), right=-60)  # the second point is mid-plot
    dragged = engine.evaluate(f"{FIGURE}.get()")
    x = dragged["settings"]["points"][1][0]
    assert x < -0.1
    assert dragged["results"]["margin_width"] == pytest.approx(2 - x, abs=0.01)
    assert engine.picture(engine.inside(FIGURE, ".canvas > div")) != picture

    engine.inside(FIGURE, "#C").send_keys(Keys.HOME)
    assert engine.evaluate(f"{FIGURE}.get()")["settings"]["C"] < 1

    engine.wait_for("customElements.get('boundary-cell')")
    code = "from boundarylab import SVC\nprint(SVC().fit([[0], [1]], [3, 7]).predict([[0.9]]))"
    assert run(engine, code).startswith("[7]")


def test_a_cell_is_isolated_stops_and_is_shared(engine, site_folder):
    with hosted(site_folder) as host:
        visit(engine, f"{host.url}embed/cell.html", "boundary-cell")
        assert run(engine, USES_WASM_GC) == str(isinstance(engine, engines.Firefox))
        assert run(engine, WALLED_IN.replace("ADDRESS", f"{host.url}leak")).startswith(WALLS_HOLD)
        assert engine.inside(CELL, "[role=log] img")
        request = f"import js\nx = js.XMLHttpRequest.new()\nx.open('GET', '{host.url}leak', False)"
        assert "NetworkError" in run(engine, f"{request}\nx.send()")
        assert "leak" not in dict(host.served)

        start(engine, "print('looping')\nwhile True: pass")
        engine.wait_for(f"{CELL}.shadowRoot.querySelector('[role=log]').innerText.match('looping')")
        press(engine, CELL, "Stop")
        assert run(engine, "6 * 7") == "42"  # this Python comes from the cache

        press(engine, CELL, "Share")
        engine.wait_for(f"{CELL}.shadowRoot.textContent.match(/to this code is copied/)")
        link = pasted(engine)
        engine.open("about:blank")
        visit(engine, link, "boundary-cell")
        engine.wait_for(f"{CELL}.get().then(({{settings}}) => settings.code === '6 * 7')")


def test_a_figures_link_is_copied(engine, site):
    playground = "document.querySelector('boundary-lab')"
    visit(engine, f"{site}playground.html#model=svm")
    engine.evaluate(f"{playground}.get()")
    engine.evaluate(f"""void new MutationObserver(() => {{ // The notice is brief.
        window.said ??= {playground}.shadowRoot.textContent.match(/link copied|clipboard is/i)?.[0];
    }}).observe({playground}.shadowRoot, {{subtree: true, childList: true}})""")
    press(engine, playground, "Copy link")
    engine.wait_for("window.said")
    assert engine.evaluate("window.said") == "Link copied"
    assert pasted(engine).startswith(f"{site}playground.html#")


def test_back_returns_to_a_figure_as_it_was_left(engine, site):
    visit(engine, f"{site}embed/soft-margin.html")
    engine.evaluate(f"{FIGURE}.set({{C: 5}})")
    visit(engine, f"{site}embed/line.html")
    assert engine.evaluate("document.querySelector('boundary-lab').get()")["results"]
    engine.evaluate("history.back()")
    engine.wait_for(f"{FIGURE}?.status === 'live'")
    assert engine.evaluate(f"{FIGURE}.get()")["settings"]["C"] == 5


def test_elements_and_a_frame_on_another_origin(engine, site_folder):
    with hosted(site_folder, cors=True) as lab, hosted() as course:
        html = (
            f'<script src="{lab.url}embed.js"></script><boundary-cell></boundary-cell>'
            f'<iframe src="{lab.url}embed/soft-margin.html#C=3" width="900"></iframe>'
            """<boundary-lab widget="soft-margin" settings='{"C": 3}'></boundary-lab>"""
        )
        # To a browser, "localhost" is another site than 127.0.0.1, with storage of its own.
        visit(engine, course.page(html).replace("127.0.0.1", "localhost"), "boundary-cell")
        frame = "document.querySelector('iframe')"
        in_frame = engine.evaluate(f"BoundaryLab.connect({frame}).get()")
        assert in_frame["settings"]["C"] == 3
        assert in_frame == engine.evaluate(f"{FIGURE}.get()")
        engine.wait_for(f"{frame}.offsetHeight > 400")
        assert run(engine, "6 * 7") == "42"


def test_links_back_and_forward_keep_one_document_and_the_readers_place(engine, site):
    def arrives(action, title):
        engine.evaluate(f"void {action}")
        engine.wait_for(f"document.title.startsWith('{title}')")

    def link(path):
        return f"document.querySelector('a[href$=\"{path}\"]').click()"

    first, place = "document.querySelector('boundary-lab')", "document.querySelector('#slack')"
    visit(engine, f"{site}lessons/margins.html")
    engine.evaluate(f"{first}.set({{shift: 0.2}})")
    engine.evaluate("window.isFirstDocument = true")
    engine.evaluate("scrollTo(0, 150)")
    arrives(link("playground.html"), "Playground")
    assert engine.evaluate(f"{first}.get()")["results"]["n"]
    assert engine.evaluate("scrollY") == 0
    arrives("history.back()", "Margins")
    assert engine.evaluate(f"{first}.get()")["settings"]["shift"] == 0.2
    engine.wait_for("scrollY === 150")

    engine.evaluate(f"{place}.scrollIntoView()")
    arrives(link("index.html#lessons"), "Boundary Lab")
    engine.wait_for("scrollY > 0 && document.querySelector(':target')?.id === 'lessons'")
    for path, title in ("work", "My work"), ("teach", "For teachers"), ("glossary", "Glossary"):
        arrives(link(f"{path}.html"), title)
    arrives("history.go(-4)", "Margins")
    engine.wait_for(f"Math.abs({place}.getBoundingClientRect().top) < 40")
    arrives("history.forward()", "Boundary Lab")
    assert engine.evaluate("window.isFirstDocument")


def test_after_one_visit_the_site_needs_no_network(engine, site_folder):
    with hosted(site_folder) as host:
        visit(engine, f"{host.url}embed/cell.html")
        engine.wait_for("navigator.serviceWorker.controller !== null")  # it claims after caching
        host.down = True
        visit(engine, f"{host.url}embed/soft-margin.html")
        assert engine.evaluate(f"{FIGURE}.get()")["results"]["converged"]
        visit(engine, f"{host.url}embed/cell", "boundary-cell")
        assert run(engine, "import fractions\nfractions.Fraction(6, 8)") == "Fraction(3, 4)"


def test_a_presented_figure_fits_and_can_be_dragged(engine, site):
    visit(engine, f"{site}embed/soft-margin.html#present=true")
    engine.evaluate(f"{FIGURE}.set({{points: [[-2, 0, 0], [0, 0, 0], [2, 0, 1]]}})")
    engine.evaluate(f"{FIGURE}.get()")
    look = engine.evaluate(f"({MEASURE})({FIGURE})")
    assert (look["cut"], look["scrolling"], look["formula"]) == ([], [], 0)
    assert look["share"] >= 1 / 3

    engine.drag(engine.inside(FIGURE, "[data-plot]"), right=-60)
    assert engine.evaluate(f"{FIGURE}.get()")["settings"]["points"][1][0] < -0.1
    press(engine, FIGURE, "More")
    assert engine.evaluate(f"({MEASURE})({FIGURE})")["formula"] == 1


def test_a_point_is_dragged_under_a_model_in_a_cell(engine, site):
    visit(engine, f"{site}embed/cell.html", "boundary-cell")
    code = "from boundarylab import *\nX = [[-2, 0], [0, 0], [2, 0]]\n"
    code += "explore(SVC(kernel='linear', C=99), X, [0, 0, 1])"
    assert "Support vectors: 2" in run(engine, code)
    figure = f"{CELL}.shadowRoot.querySelector('.live > div')"
    boundary = f"{figure}.shadowRoot.querySelector('.still > svg > path').getAttribute('d')"
    before = engine.evaluate(boundary)
    engine.evaluate(f"{figure}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
    engine.drag(engine.inside(figure, "[data-plot]"), right=-60)
    engine.wait_for(f"{boundary} !== {json.dumps(before)}")


def test_an_old_answer_is_migrated_and_an_edit_outlasts_leaving_at_once(engine, site_folder):
    with hosted(site_folder) as host:
        cell = '<script src="embed.js"></script><boundary-cell id="a">1</boundary-cell>'
        course, empty = host.page(cell), host.page("", "empty.html")
        key = "boundarylab.cell.v1:" + json.dumps([f"{SUB_PATH}course.html", "id", "a"])
        engine.open(empty)
        engine.evaluate(f"localStorage.setItem({json.dumps(key)}, 'old')")
        for code in ("old", "old2"):
            visit(engine, course, "boundary-cell")
            assert engine.evaluate(f"{CELL}.get()")["settings"]["code"] == code
            engine.inside(CELL, ".cm-content").send_keys(Keys.END, "2")
            engine.open(empty)
        assert engine.evaluate(f"localStorage.getItem({json.dumps(key)})") is None
