"""A running Python may answer before a page's scripts load, or long after. Neither loses work."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.browsers import eventually
from support.figures import Figure, bare_page, mount

LISTEN = "addEventListener('change', ({ detail }) => (document.heard = detail));"
# The page's `set` brings back the saved work, and an edit joins the queue straight behind it.
EDIT_WHILE_RESTORING = """customElements.whenDefined("boundary-lab").then(() => {
    const figure = document.querySelector("boundary-lab");
    figure.set = (...restoring) => {
        delete figure.set;
        const restored = figure.set(...restoring);
        figure.set({ C: 9 });
        return restored;
    };
})"""


@pytest.fixture
def tab(running_tab):
    running_tab.faults.clear()
    running_tab.goto("about:blank")
    yield running_tab
    assert running_tab.faults == []


@contextmanager
def held_back(host, path):
    host.gated = path
    host.gate.clear()
    try:
        yield
    finally:
        host.gate.set()


def figure_of(page):
    return Figure(page.locator("boundary-lab")).wait()


def wait_for_setting(page, name, value):
    eventually(lambda: figure_of(page).settings[name], lambda found: found == value)


def save_work(page, **settings):
    page.goto(f"{page.host.url}playground.html")
    figure_of(page).set(**settings)
    page.wait_for_function("history.state.saved")


def test_saved_work_opens_when_the_figure_is_live_before_the_pages_script(tab):
    save_work(tab, C=5)
    with held_back(tab.host, "assets/playground-"):
        tab.reload(wait_until="commit")
        assert figure_of(tab).settings["C"] == 1
    wait_for_setting(tab, "C", 5)


def test_an_edit_that_is_made_while_saved_work_opens_is_kept(tab):
    save_work(tab, C=5)
    with held_back(tab.host, "assets/main-"):
        tab.reload(wait_until="commit")
        tab.evaluate(f"void {EDIT_WHILE_RESTORING}")
    wait_for_setting(tab, "C", 9)
    tab.reload()
    wait_for_setting(tab, "C", 9)


def test_a_copy_of_another_tabs_work_outlasts_a_reload_before_python_is_up(tab):
    save_work(tab, C=5)
    entry = tab.evaluate("history.state")
    with tab.context.new_page() as copy, held_back(tab.host, "assets/main-"):
        copy.goto(tab.url, wait_until="domcontentloaded")
        copy.evaluate("entry => history.replaceState(entry, '')", entry)
        copy.reload(wait_until="domcontentloaded")
        copy.wait_for_function(
            "id => history.state.work !== id && history.state.saved", arg=entry["work"]
        )
        copy.reload(wait_until="domcontentloaded")
        tab.host.gate.set()
        wait_for_setting(copy, "C", 5)


def test_a_slow_first_fit_is_painted_although_no_poster_has_come(tab):
    slow = {"dataset": "spirals", "n": 1000, "model": "svm", "kernel": "rbf", "C": 1000}
    bare_page(tab, tab.host)
    usual = mount(tab, "playground", **slow).pixels()
    with held_back(tab.host, "assets/poster-"):
        assert mount(tab, "playground", **slow).pixels() == usual


def test_a_course_pages_slow_script_hears_the_first_answer(tab):
    tab.host.pages["slow.js"] = LISTEN.encode()
    course = tab.host.page(
        """<script src="embed.js"></script><script defer src="slow.js"></script>
        <boundary-lab widget="soft-margin"></boundary-lab>"""
    )
    with held_back(tab.host, "slow.js"):
        tab.goto(course, wait_until="commit")
        state = figure_of(tab).get()
        assert tab.evaluate("document.heard") is None
    assert eventually(lambda: tab.evaluate("document.heard")) == state


def test_a_page_that_connects_to_a_frame_late_hears_its_last_change(tab):
    html = '<script src="embed.js"></script><iframe src="embed/soft-margin.html#C=3"></iframe>'
    tab.goto(tab.host.page(html))
    element = tab.frame_locator("iframe").locator("boundary-lab")
    expect(element).to_have_attribute("status", "live")
    tab.evaluate(f"BoundaryLab.connect(document.querySelector('iframe')).{LISTEN}")
    assert eventually(lambda: tab.evaluate("document.heard")) == Figure(element).get()
