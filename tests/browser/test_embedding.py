"""Figures and cells in other people's pages: as elements, and in frames."""

import json
import re
from functools import partial

import pytest
from bokeh import plotting
from bokeh.embed import components
from bokeh.util.paths import static_path
from playwright.sync_api import Error, expect

from boundarylab.widgets.catalog import NAMES
from support.browsers import eventually
from support.courses import course_page, framed, run_cell, show, use_soft_margin
from support.figures import Figure, census

POINTS = [[0, 0, 0], [0, 1, 0], [2, 0, 1], [2, 1, 1]]  # a band of width 2
HOSTILE = """
    body * { font: italic 40px/3 cursive; color: red; letter-spacing: 5px; text-align: right;
        text-transform: uppercase; white-space: nowrap; box-sizing: border-box; }
    html { font-size: 40px; --ink: red; --paper: lime; --space-3: 90px; }
    div, label, input, select, button, canvas, svg, p, dl, .root, .plot, .controls {
        padding: 30px !important; background: lime !important; display: inline !important; }
"""
LOOKS = """element => [...element.shadowRoot.querySelectorAll(".root, .root *")].map((part) => {
    const { font, color, backgroundColor, letterSpacing, textTransform } = getComputedStyle(part);
    const { width, height } = part.getBoundingClientRect();
    const size = [width, height].map(Math.round);
    return [part.localName, font, color, backgroundColor, letterSpacing, textTransform, size];
})"""
FOOTPRINT = """() => [
    ...Object.keys(window).filter((name) => !/^(\\d+|BoundaryLab|before|__.*)$/.test(name)),
    `${document.styleSheets.length + document.adoptedStyleSheets.length} style sheets`,
]"""
# How much of a plot is in the dark theme's ink, which is #e9ecf2.
LIGHT_INK = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xfff2ece9).length;
}"""
# A frame's height, once it has the given width and just holds its element.
FITTED_HEIGHT = """(element, width) => {
    const spare = innerHeight - element.getBoundingClientRect().bottom;
    return innerWidth === width && spare >= 0 && spare < 1 && innerHeight;
}"""
TALL = {"width": 1280, "height": 2600}


def light_ink(figure):
    return figure.plot().locator("canvas").first.evaluate(LIGHT_INK)


def add(page, html):
    html = html.replace("SITE/", page.lab.url)
    page.evaluate("html => document.querySelector('main').innerHTML = html", html)


def frames(names, attributes=""):
    return "".join(
        f'<iframe id="{name}" src="SITE/embed/{name}.html" width="900" height="480" {attributes}>'
        "</iframe>"
        for name in names
    )


def held_by_python(figure):
    return census(figure.element.element_handle().owner_frame())


@pytest.fixture(scope="module")
def running_course(browser, site_folder):
    """Its script is the classic kind, and its Python stays up from test to test."""
    with course_page(browser, site_folder) as page:
        show(
            page,
            f'<script>before = ({FOOTPRINT})()</script><script src="SITE/embed.js"></script>'
            '<main></main><iframe id="kept" src="SITE/embed/line.html"></iframe>',
        )
        yield page


@pytest.fixture
def course(running_course):
    running_course.faults.clear()
    yield running_course
    add(running_course, "")
    assert running_course.faults == []


def element(page, attributes, status="live"):
    add(page, f"<boundary-lab {attributes}></boundary-lab>")
    return Figure(page.locator("boundary-lab")).wait(status)


def frame(page, address, attributes=""):
    add(page, f'<iframe id="it" src="SITE/embed/{address}" width="900" {attributes}></iframe>')
    return framed(page, "#it")


@pytest.mark.journey
def test_an_element_works_on_another_origin(course):
    use_soft_margin(element(course, 'widget="soft-margin"'))


@pytest.mark.journey
def test_a_frame_works_on_another_origin(course):
    use_soft_margin(frame(course, "soft-margin.html"))


@pytest.mark.parametrize("name", NAMES)
def test_every_widget_gives_the_same_both_ways(course, name):
    assert element(course, f'widget="{name}"').get() == frame(course, f"{name}.html").wait().get()


def test_settings_points_hiding_and_theme_can_be_given_both_ways(course):
    settings = json.dumps({"C": 100, "points": POINTS, "class_names": ["<b>cat", "dog"]})
    fragment = f"C=100&points={json.dumps(POINTS)}&class_names=%22<b>cat%22,%22dog%22"
    attributes = f"""widget="soft-margin" settings='{settings}' hide="dataset" theme="dark" """
    for make in (
        lambda: element(course, attributes),
        lambda: frame(course, f"soft-margin.html#{fragment}&hide=dataset&theme=dark").wait(),
    ):
        figure = make()
        assert figure.results["margin_width"] == pytest.approx(2)
        assert figure.settings["C"] == 100
        expect(figure.element.locator(".legend")).to_contain_text("<b>cat")
        expect(figure.control("dataset")).to_be_hidden()
        expect(figure.control("C")).to_be_visible()
        paper = figure.element.locator(".root")
        expect(paper).to_have_css("background-color", "rgb(23, 27, 35)")
        assert light_ink(figure) > 50


def test_the_ink_of_the_plot_follows_a_change_of_theme(course):
    figure = element(course, 'widget="soft-margin"')
    set_scheme = "scheme => document.documentElement.style.colorScheme = scheme"
    set_theme = "(element, theme) => element.setAttribute('theme', theme)"
    for change, dark in [
        (lambda: course.evaluate(set_scheme, "dark"), True),
        (lambda: course.evaluate(set_scheme, ""), False),
        (lambda: figure.element.evaluate(set_theme, "dark"), True),
        (lambda: figure.element.evaluate(set_theme, "auto"), False),
        (lambda: course.emulate_media(color_scheme="dark"), True),
        (lambda: course.emulate_media(color_scheme="light"), False),
    ]:
        change()
        eventually(lambda: light_ink(figure), lambda count, dark=dark: (count > 50) == dark)


def test_a_repaint_leaves_nothing_of_the_last_picture(course):
    figure = element(
        course, f"""widget="soft-margin" settings='{json.dumps({"points": POINTS})}'"""
    )
    first = figure.pixels()
    figure.set(points=[[y, x, k] for x, y, k in POINTS])
    figure.set(points=POINTS)
    assert figure.pixels() == first


def test_styles_leak_in_neither_direction(course):
    add(
        course,
        '<boundary-lab widget="soft-margin"></boundary-lab><boundary-cell>1 + 1</boundary-cell>',
    )
    Figure(course.locator("boundary-lab")).wait().get()
    expect(course.locator("boundary-cell")).to_have_attribute("status", "asleep")
    assert set(course.evaluate(FOOTPRINT)) ^ set(course.evaluate("before")) == set()

    parts = course.locator("boundary-lab, boundary-cell").all()
    before = [part.evaluate(LOOKS) for part in parts]
    style = course.add_style_tag(content=HOSTILE)
    expect(course.locator("main")).to_have_css("color", "rgb(255, 0, 0)")
    after = [part.evaluate(LOOKS) for part in parts]
    style.evaluate("style => style.remove()")
    assert after == before


@pytest.mark.parametrize(
    ("attributes", "listed"),
    [
        ('widget="soft_margin"', "'soft_margin'. The widgets are: sigmoid, line"),
        ("""widget="soft-margin" settings='{"c": 1}'""", "'c'. The settings are: .*C, "),
        ("""widget="soft-margin" settings='{"dataset": "x"}'""", "one of overlap, outlier, blobs"),
        ('widget="soft-margin" settings="C: 1"', "must be a JSON object"),
        ('widget="soft-margin" hide="data"', "no 'data' to hide. Choose from: .*dataset"),
        ('widget="soft-margin" theme="black"', "light, dark, auto"),
    ],
)
def test_a_mistake_is_shown_with_what_is_valid(course, attributes, listed):
    notice = element(course, attributes, "failed").notice
    expect(notice).to_be_visible()
    expect(notice).to_contain_text(re.compile(listed))


def test_a_mistake_in_a_frames_address_is_shown_with_what_is_valid(course):
    notice = frame(course, "soft-margin.html#c=1").wait().notice
    expect(notice).to_contain_text(re.compile("'c'. The settings are: .*C, "))
    notice = frame(course, "soft-margin.html#hide=data").wait("failed").notice
    expect(notice).to_contain_text(re.compile("Choose from: .*dataset"))


@pytest.mark.journey
def test_a_page_sets_reads_and_listens_across_a_frame(course):
    figure = frame(course, "soft-margin.html")
    course.evaluate("""() => {
        const figure = (document.it = BoundaryLab.connect(document.querySelector("#it")));
        figure.addEventListener("change", ({ detail }) => (figure.heard = detail));
    }""")
    course.evaluate("points => document.it.set({ C: 100, points })", POINTS)
    assert course.evaluate("document.it.get()") == figure.get()
    assert figure.results["margin_width"] == pytest.approx(2)
    figure.slide("C", 0.1)
    state = figure.get()
    assert state["settings"]["C"] < 1
    eventually(lambda: course.evaluate("document.it.heard"), state.__eq__)
    with pytest.raises(Error, match=r"no setting called 'c'. The settings are"):
        course.evaluate("document.it.set({ c: 1 })")


def test_a_frame_gets_the_height_that_it_reports(course):
    course.evaluate("""() => addEventListener("message", ({ data }) => {
        if (data.subject === "lti.frameResize") document.forCanvas = data.height;
    })""")
    figure, heights = frame(course, "soft-margin.html").wait(), []
    for width in (900, 360):
        course.locator("#it").evaluate("(frame, width) => frame.width = width", width)
        heights.append(eventually(partial(figure.element.evaluate, FITTED_HEIGHT, width)))
        assert course.evaluate("document.forCanvas") == heights[-1]
    assert heights[0] != heights[1]


def test_a_frame_works_at_a_fixed_height(course):
    figure = frame(course, "soft-margin.html", 'height="300" data-fixed-height').wait()
    figure.press("New sample")
    assert figure.settings["seed"] == 1
    assert figure.element.evaluate("() => innerHeight") == 300


def test_a_cell_runs_as_an_element(course):
    add(course, "<boundary-cell>print(6 * 7)</boundary-cell>")
    expect(run_cell(course.locator("boundary-cell"))).to_have_text("42")


def test_a_cell_runs_in_a_frame_that_its_page_drives(course):
    frame(course, "cell.html#theme=dark")
    course.evaluate("""() => {
        document.it = BoundaryLab.connect(document.querySelector("#it"));
        return document.it.set({ code: "print(6 * 7)" });
    }""")
    cell = course.frame_locator("#it").locator("boundary-cell")
    expect(cell.locator(".root")).to_have_css("color", "rgb(233, 236, 242)")
    run_cell(cell)
    assert course.evaluate("document.it.get()")["results"]["output"].strip() == "42"


def test_a_module_script_works_beside_another_bokeh(browser, site_folder):
    theirs = plotting.figure(height=150, name="theirs")
    theirs.line([0, 1], [0, 1])
    script, place = components(theirs)
    with course_page(browser, site_folder) as page:
        page.course.folder = static_path() / "js"
        show(
            page,
            f"<script src=bokeh.min.js></script>{place}{script}<script>const first = Bokeh</script>"
            '<script type="module" src="SITE/embed.js"></script>'
            '<boundary-lab widget="soft-margin"></boundary-lab>',
        )
        use_soft_margin(Figure(page.locator("boundary-lab")))
        assert page.evaluate("[Bokeh === first, Bokeh.documents.length]") == [True, 1]
        canvas = page.locator(".bk-Figure canvas").first
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        page.evaluate("Bokeh.documents[0].get_model_by_name('theirs').x_range.end = 9")
        eventually(lambda: canvas.evaluate("canvas => canvas.toDataURL()"), before.__ne__)
        assert page.faults == []


def test_a_sandbox_with_no_storage_works_where_the_host_allows_cors(browser, site_folder):
    with course_page(browser, site_folder, viewport=TALL, service_workers="allow") as page:
        sandboxed = frames(["soft-margin", "cell"], 'sandbox="allow-scripts"')
        show(page, f'<script src="SITE/embed.js"></script>{sandboxed}')
        use_soft_margin(framed(page, "#soft-margin"))
        output = run_cell(page.frame_locator("#cell").locator("boundary-cell"))
        expect(output.locator(".picture")).to_be_visible()
        assert page.faults == []


def test_a_sandbox_without_cors_shows_the_picture_and_a_link(browser, site_folder):
    with course_page(browser, site_folder, cors=False, service_workers="allow") as page:
        show(page, frames(["soft-margin"], 'sandbox="allow-scripts allow-popups"'))
        figure = framed(page, "#soft-margin").wait("failed")
        expect(figure.element.locator(".still")).to_be_visible()
        link = figure.element.get_by_role("link")
        expect(link).to_have_attribute("href", f"{page.lab.url}embed/soft-margin.html")

        # A script that comes after the frame still sizes it, and is told why it cannot drive it.
        page.add_script_tag(url=f"{page.lab.url}embed.js")
        height = figure.element.evaluate("() => document.body.offsetHeight")
        inner = "() => innerHeight"
        eventually(lambda: figure.element.evaluate(inner), lambda now: abs(now - height) <= 1)
        with pytest.raises(Error, match="cannot run inside this frame"):
            page.evaluate("BoundaryLab.connect(document.querySelector('iframe')).get()")


def test_five_frames_share_one_python_and_free_what_they_held(browser, site_folder):
    names = ["margin", "soft-margin", "kernel", "line", "softmax"]
    with course_page(browser, site_folder, cors=False, viewport=TALL) as page:
        # The frame that starts the worker goes while Python is still on its way.
        page.lab.gate.clear()
        show(page, f"<main>{frames(['quiz'])}</main>")
        eventually(lambda: str(page.lab.served), lambda served: "base-" in served)
        html = frames(names).replace("SITE/", page.lab.url)
        page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", html)
        for name in names:
            connected = "() => window.__python?.greeting"
            eventually(partial(framed(page, f"#{name}").element.evaluate, connected))
        add(page, "")
        page.lab.gate.set()

        figures = [framed(page, f"#{name}").wait() for name in names]
        eventually(lambda: held_by_python(figures[0])["figures"], lambda count: count == 5)
        assert sum(name.endswith(".wasm") for name, _ in page.lab.served) == 1
        assert page.workers == []

        page.evaluate(
            "document.querySelectorAll('iframe:not(#soft-margin)').forEach(f => f.remove())"
        )
        eventually(lambda: held_by_python(figures[1])["figures"], lambda count: count == 1)
        use_soft_margin(figures[1])

        held = []
        for _ in range(3):
            frame(page, "kernel.html").wait()
            add(page, "")
            eventually(lambda: held_by_python(figures[1])["figures"], lambda count: count == 1)
            held.append(held_by_python(figures[1])["objects"])
        assert held[2] - held[1] < 100
        assert page.faults == []


def test_frames_have_a_worker_each_where_none_can_be_shared(browser, site_folder):
    with course_page(browser, site_folder, cors=False, viewport=TALL) as page:
        page.add_init_script("delete window.SharedWorker")
        show(page, frames(["margin", "soft-margin"]))
        assert framed(page, "#margin").wait().results
        assert framed(page, "#soft-margin").wait().results
        assert len(page.workers) == 2
        page.locator("#margin").evaluate("frame => frame.remove()")
        eventually(lambda: page.evaluate("0") + len(page.workers), lambda count: count == 1)
        assert page.faults == []

        # An exception from JavaScript in the midst of C code is fatal to Python.
        figure = framed(page, "#soft-margin")
        figure.set(C=5)
        page.workers[0].evaluate(
            "() => { performance.now = () => { delete performance.now; throw new Error(); }; }"
        )
        with pytest.raises(Error, match="Python stopped"):
            figure.set(C=6)
        expect(figure.wait("failed").notice).to_have_text("Python stopped.")
        figure.press("Retry")
        assert figure.wait().settings["C"] == 5
