"""<boundary-lab> itself: starting, queueing input, and failing in plain words."""

import numpy as np
import pytest
from playwright.sync_api import Error, expect
from sklearn.svm import SVC

from boundarylab import make_dataset
from boundarylab.widgets.catalog import NAMES
from support.browsers import another, eventually, watched_page
from support.figures import Figure, bare_page, call_worker, census, colors, mount
from support.hosting import hosted

# Records what reaches Python and, on request, garbles it so that Python raises.
SPY = """() => {
    const post = __python.postMessage.bind(__python);
    Object.assign(self, { batches: [], sabotage: false });
    __python.postMessage = (data) => {
        if (data.method !== "exchange") return post(data);
        const patch = JSON.parse(data.json, (_, value) => {
            if (value?.[0] !== "inputs") return value;
            batches.push(JSON.parse(value[1]));
            return sabotage ? ["inputs", '[{"kind": "pointer"}]'] : value;
        });
        data.json = JSON.stringify(patch);
        post(data);
    };
}"""

# An exception from JavaScript in the midst of C code is fatal to Python.
CRASH_SOON = """() => {
    performance.now = () => { delete performance.now; throw new Error("No clock."); };
}"""
CRASH_AT_FIRST_CALL = """{
    const { instantiate, RuntimeError } = WebAssembly;
    const called = new Promise((resume) => addEventListener("message", resume));
    const crash = () => called.then(() => Promise.reject(new RuntimeError("Out of bounds")));
    self.boots = 0;
    const isFirstPython = (bytes) => bytes.byteLength > 5e6 && !self.boots++;
    WebAssembly.instantiate = (bytes, imports) =>
        isFirstPython(bytes) ? crash() : instantiate(bytes, imports);
}"""
# A canvas's width in its own pixels, and the share of them that is painted.
INKED = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return [canvas.width, new Uint32Array(data.buffer).filter(Boolean).length / (data.length / 4)];
}"""


@pytest.fixture(scope="module")
def spied(browser, host):
    with watched_page(browser, [host.origin]) as page:
        bare_page(page, host)
        mount(page, "soft-margin")
        page.evaluate(SPY)
        yield page
        assert page.faults == []


@pytest.fixture
def own_host(site_folder, browser):
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        yield host, page


@pytest.mark.journey
def test_the_picture_comes_first_then_goes_live_without_a_jump(own_host):
    host, page = own_host
    host.gate.clear()
    page.goto(host.url + "embed/soft-margin.html")
    figure = Figure(page.locator("boundary-lab")).wait("waking")
    expect(figure.notice).to_contain_text("Python")
    page.locator(".banners").evaluate("banners => banners.hidden = true")
    places = [part.bounding_box() for part in (figure.element, figure.plot(), figure.control("C"))]
    still = colors(figure.element)

    host.gate.set()
    figure.wait().get()
    assert [
        p.bounding_box() for p in (figure.element, figure.plot(), figure.control("C"))
    ] == places
    expect(figure.element.locator(".still")).to_be_hidden()
    assert (abs(colors(figure.element) - still).max(axis=2) > 48).mean() < 0.002
    assert page.faults == []


def test_input_before_python_is_up_takes_effect(own_host):
    host, page = own_host
    host.gate.clear()
    page.goto(host.url + "embed/soft-margin.html")
    figure = Figure(page.locator("boundary-lab")).wait("waking")
    figure.slide("C", 1)
    figure.choose("dataset", "An outlier")
    host.gate.set()
    figure.wait()
    assert (figure.settings["C"], figure.settings["dataset"]) == (1000, "outlier")
    data = make_dataset("outlier", figure.settings["n"], seed=figure.settings["seed"])
    reference = SVC(kernel="linear", C=1000, tol=1e-9).fit(data.X, data.y)
    assert figure.results["w"] == pytest.approx(reference.coef_[0], rel=1e-4)


def test_the_picture_follows_during_a_drag(spied):
    figure = mount(spied, "soft-margin")
    vector = int(np.argmax(figure.results["slack"]))
    start, end = figure.on_screen(figure.place("point", vector), (2, -2))
    before = figure.pixels(), figure.results["w"]
    spied.mouse.move(*start)
    spied.mouse.down()
    spied.mouse.move(*end, steps=4)
    assert figure.pixels() != before[0]
    assert figure.results["w"] != before[1]
    spied.mouse.up()
    assert figure.settings["points"][vector][:2] == pytest.approx([2, -2], abs=0.02)


def test_one_input_gives_one_redraw(spied):
    figure = mount(spied, "soft-margin")
    changes = figure.element.evaluate(
        """async (element) => {
            const seen = [];
            element.addEventListener("change", ({ detail }) => seen.push(detail.settings.C));
            await element.set({ C: 7, dataset: "blobs" });
            await new Promise((resume) => setTimeout(resume, 400));
            return seen;
        }"""
    )
    assert changes == [7]


def test_only_the_newest_input_waits_and_the_last_one_is_drawn_in_full(spied):
    figure = mount(spied, "soft-margin")
    spied.evaluate("batches.length = 0")
    figure.control("C").locator("input").evaluate(
        """(slider) => {
            for (let step = 1; step <= 40; step++) {
                slider.value = step / 20;
                slider.dispatchEvent(new Event("input", { bubbles: true }));
            }
        }"""
    )
    picture = figure.pixels()
    inputs = [request for batch in spied.evaluate("batches") for request in batch]
    assert [request["settings"]["C"] for request in inputs if request["kind"] == "set"] == [
        1.1,
        100,
    ]
    assert mount(spied, "soft-margin", C=100).pixels() == picture


def test_a_ring_follows_the_mouse_while_python_is_behind(spied):
    figure = mount(spied, "soft-margin")
    ((x, y),), halo = figure.on_screen(figure.place("point")), figure.element.locator(".halo")
    spied.evaluate("""() => {
        const [post, held] = [__python.postMessage, []];
        __python.postMessage = (data) => held.push(data);
        self.release = () => held.forEach((__python.postMessage = post));
    }""")
    spied.mouse.move(x, y)
    spied.mouse.down()
    eventually(lambda: spied.mouse.move(x + 20, y, steps=2) or halo.is_visible())
    box = halo.bounding_box()
    assert box["x"] + box["width"] / 2 == pytest.approx(x + 20, abs=2)
    spied.evaluate("release()")
    spied.mouse.up()
    expect(halo).to_be_hidden()
    assert figure.settings["points"]


def test_a_bad_set_is_rejected_alone(spied):
    figure = mount(spied, "soft-margin")
    outcomes = figure.element.evaluate(
        """(element) => Promise.all(
            [{ C: 2 }, { C: 3.14159 }, { C: -1 }, { cost: 1 }, { C: NaN }, { C: 5, dataset: "x" }]
                .map((settings) => element.set(settings).then(() => "", (e) => e.message)))"""
    )
    assert outcomes[:2] == ["", ""]
    assert "C must be a number from" in outcomes[2]
    assert "no setting called 'cost'. The settings are: seed, dataset, n," in outcomes[3]
    assert "cannot be NaN" in outcomes[4]
    assert "one of overlap" in outcomes[5]
    assert figure.settings["C"] == 3.14159


def test_a_set_that_changes_nothing_still_resolves(spied):
    figure = mount(spied, "soft-margin", C=2)
    figure.set(C=2)
    assert figure.settings["C"] == 2


def test_an_exception_fails_one_figure_which_can_be_retried(spied):
    mount(spied, "soft-margin")
    spied.evaluate("""document.querySelector("main").insertAdjacentHTML(
        "beforeend", '<boundary-lab widget="softmax"></boundary-lab>')""")
    first, second = (Figure(element) for element in spied.locator("boundary-lab").all())
    first.set(C=5)
    second.get()
    spied.evaluate("sabotage = true")
    with pytest.raises(Error, match=r"ran into an error\. KeyError"):
        first.set(C=6)
    spied.evaluate("sabotage = false")
    first.wait("failed")
    second.set(logits=[0, 0])
    assert second.results["probabilities"] == [0.5, 0.5]

    first.press("Retry")
    assert first.wait().settings["C"] == 5
    picture = first.pixels()
    first.slide("C", 0)
    assert first.pixels() != picture
    assert census(spied)["figures"] == 2


def test_a_removed_figure_is_freed(spied):
    for _ in range(3):
        mount(spied, "soft-margin").get()
    assert census(spied)["figures"] == 1


def test_plots_and_layers_that_come_later_are_painted_as_if_there_from_the_start(figure):
    start = {"dataset": "moons", "model": "tree"}
    later = start | {"model": "svm", "second_model": "knn", "decide": True, "threshold": 0.2}
    grown = figure("playground", **start)
    assert grown.element.locator(".canvas > div").count() == 1
    grown.set(**later)
    seen = [grown.pixels(plot) for plot in range(5)]
    whole = figure("playground", **later)
    assert [whole.pixels(plot) == seen[plot] for plot in range(5)] == [True] * 5
    assert len(set(seen)) == 5


def test_no_control_needs_a_module_outside_the_bundle(own_host):
    host, page = own_host
    bare_page(page, host)
    for name in NAMES:
        figure = mount(page, name)
        for menu in figure.element.locator("select").evaluate_all("all => all.map((m) => m.name)"):
            choices = figure.element.locator(f'select[name="{menu}"] option')
            for value in choices.evaluate_all("all => all.map((o) => JSON.parse(o.value))")[:4]:
                # Some choices rule each other out, and are turned down.
                figure.element.evaluate("(e, s) => e.set(s).catch(() => {})", {menu: value})
        assert figure.element.get_attribute("status") == "live"
    assert [name for name, _ in host.served if "rest-" in name] == []
    assert page.faults == []


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        *(("missing", name) for name in ("python-", "panel-", "figures-worker-")),
        *(("damaged", name) for name in ("param-", "bokeh-", "main-")),
    ],
)
def test_a_bad_reply_gives_a_message_and_does_not_outlast_retry(own_host, fault, name):
    host, page = own_host
    host.headers["Cache-Control"] = "max-age=600"
    getattr(host, fault).add(f"assets/{name}")
    page.goto(host.url + "embed/softmax.html")
    figure = Figure(page.locator("boundary-lab")).wait("failed")
    expect(figure.element).to_contain_text("could not be loaded")
    getattr(host, fault).clear()
    figure.element.get_by_text("Retry").click()
    expect(figure.element).to_have_attribute("status", "live")
    assert sum(figure.results["probabilities"]) == pytest.approx(1)


def test_downloads_are_checked_on_plain_http_too(browser, site_folder):
    by_name = "--host-resolver-rules=MAP lab.test 127.0.0.1"  # unlike localhost, this is not secure
    with (
        another(browser, by_name, "--no-proxy-server") as own,
        hosted(site_folder) as host,
        watched_page(own, []) as page,
    ):
        host.headers["Cache-Control"] = "max-age=600"
        host.damaged |= {"assets/base-", "assets/digits-"}
        page.goto(host.url.replace("127.0.0.1", "lab.test") + "embed/playground.html")
        assert page.evaluate("crypto.subtle") is None
        figure = Figure(page.locator("boundary-lab")).wait("failed")
        expect(figure.notice).to_contain_text("arrived damaged")
        host.damaged.remove("assets/base-")
        figure.press("Retry")
        with pytest.raises(Error, match="could not be"):
            figure.wait().set(dataset="digits")
        host.damaged.clear()
        figure.set(dataset="digits")
        assert figure.results["n"] == 1797


@pytest.mark.parametrize("crashes", [1, 2])
def test_a_python_that_crashes_as_it_starts_is_started_once_more(own_host, crashes):
    host, page = own_host
    host.gated = "assets/panel-"
    host.gate.clear()
    page.add_init_script("delete window.SharedWorker")
    tags = '<boundary-lab widget="soft-margin"></boundary-lab>' * 2
    page.goto(host.page(f'<script src="embed.js"></script>{tags}'))
    figure, other = (Figure(page.locator("boundary-lab").nth(index)) for index in (0, 1))
    set_early = "(element, settings) => element.set(settings, { early: true })"
    other.evaluate(set_early, {"C": 3})
    figure.evaluate(set_early, {"n": 24})
    page.workers[0].evaluate(CRASH_SOON)
    figure.evaluate(set_early, {"C": 5})
    if crashes == 2:
        other.evaluate("element => element.get({ early: true })")
        page.workers[0].evaluate(CRASH_SOON)
        with pytest.raises(Error, match="Python stopped"):
            figure.evaluate(set_early, {"C": 6})
        expect(figure.wait("failed").notice).to_have_text("Python stopped. No clock.")
        for each in (figure, other):
            each.press("Retry")
    host.gate.set()
    assert (figure.settings["n"], figure.settings["C"], other.settings["C"]) == (24, 5, 3)
    assert sum("fatal error. Please report" in fault for fault in page.faults) == crashes


def test_so_is_one_that_crashes_before_it_has_booted(own_host):
    host, page = own_host
    (script,) = host.folder.glob("assets/figures-worker-*.js")
    host.pages[f"assets/{script.name}"] = CRASH_AT_FIRST_CALL.encode() + script.read_bytes()
    page.add_init_script("delete window.SharedWorker")
    page.goto(host.url + "embed/soft-margin.html")
    figure = Figure(page.locator("boundary-lab"))
    figure.set(C=5)
    assert (figure.settings["C"], page.workers[0].evaluate("boots")) == (5, 2)


def test_a_zoomed_plot_is_painted_again_with_finer_pixels(own_host):
    host, page = own_host
    page.goto(host.url + "embed/soft-margin.html")
    figure = Figure(page.locator("boundary-lab"))
    figure.get()
    canvas = figure.plot().locator("canvas").first
    width, share = canvas.evaluate(INKED)
    zoom = {"width": 1280, "height": 800, "deviceScaleFactor": 2, "mobile": False}
    page.context.new_cdp_session(page).send("Emulation.setDeviceMetricsOverride", zoom)
    finer = pytest.approx([2 * width, share], rel=0.05)
    eventually(lambda: canvas.evaluate(INKED), lambda now: now == finer)


def test_closing_a_figure_that_failed_starts_no_python(own_host):
    host, page = own_host
    host.missing.add(".wasm")
    page.goto(host.url + "embed/softmax.html")
    Figure(page.locator("boundary-lab")).wait("failed")
    call_worker(page, "close")  # answered after the figure's own
    host.missing.clear()
    call_worker(page, "close")
    assert [name for name, size in host.served if ".wasm" in name and size] == []


def test_a_missing_main_script_gives_a_message(own_host):
    host, page = own_host
    host.missing.add("assets/main-")
    page.goto(host.url + "embed/softmax.html")
    Figure(page.locator("boundary-lab")).wait("failed")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded. Retry")


def test_no_webassembly_gives_a_message(own_host):
    host, page = own_host
    page.add_init_script("delete window.WebAssembly")
    page.goto(host.url + "playground.html")
    figure = Figure(page.locator("boundary-lab")).wait("failed")
    expect(figure.notice).to_contain_text("no WebAssembly")
    expect(figure.element.locator(".still").first).to_be_visible()


def test_a_page_opened_as_a_file_says_what_to_do(own_host, site_folder):
    _, page = own_host
    page.goto((site_folder / "playground.html").as_uri())
    Figure(page.locator("boundary-lab")).wait("failed")
    expect(page.get_by_role("alert")).to_contain_text("boundarylab serve")


@pytest.mark.parametrize("lesson", ["boundaries", "margins"])
def test_a_lesson_reads_in_full_without_scripts(browser, host, lesson):
    with watched_page(browser, [host.origin], java_script_enabled=False) as page:
        page.goto(f"{host.url}lessons/{lesson}.html")
        figures = page.locator("boundary-lab").all()
        assert len(figures) >= 5
        assert all(figure.locator(".still").first.is_visible() for figure in figures)
        assert page.locator(".katex").count() > 10
        for link in page.get_by_role("navigation", name="Contents").get_by_role("link").all():
            assert page.locator(f'h2[id="{link.get_attribute("href")[1:]}"]').count() == 1
        assert page.request.get(
            f"{host.url}lessons/{page.locator('.next').get_attribute('href')}"
        ).ok


def test_a_figure_sleeps_until_it_comes_into_view(page, site):
    page.goto(site + "lessons/margins.html")
    first, *_, last = (Figure(element) for element in page.locator("boundary-lab").all())
    first.element.scroll_into_view_if_needed()
    first.wait()
    assert last.element.get_attribute("status") == "poster"
    last.element.scroll_into_view_if_needed()
    last.wait()
    awake = page.locator('boundary-lab:not([status="poster"])')
    assert census(page)["figures"] == awake.count() > 1
