"""A tab's Python outlives its pages, and no trouble of one tab reaches another."""

import pytest
from playwright.sync_api import Error, expect

from support.browsers import eventually
from support.courses import course_page, framed, show
from support.figures import Figure, census
from support.releases import next_release

# Calls no longer reach the worker, which is how a fit that never ends looks to a page.
SILENCE = "() => { __python.postMessage = () => {}; }"
SKIP_TIME = "() => { const later = performance.now() + 10_000; performance.now = () => later; }"


@pytest.fixture
def tab(running_tab):
    running_tab.faults.clear()
    visit(running_tab, "embed/soft-margin.html").wait()
    yield running_tab
    assert running_tab.faults == []


def visit(page, path, host=None):
    page.goto("about:blank")
    page.goto((host or page.host).url + path)
    return Figure(page.locator("boundary-lab").first)


def python_of(page):
    """A name that no other worker has."""
    return eventually(lambda: page.evaluate("window.__python?.greeting?.lifeline"))


def end_worker(page):
    tools = page.context.browser.new_browser_cdp_session()
    targets = tools.send("Target.getTargets")["targetInfos"]
    name = page.evaluate("__python.name")
    [worker] = [one for one in targets if (one["type"], one["title"]) == ("shared_worker", name)]
    tools.send("Target.closeTarget", {"targetId": worker["targetId"]})


def test_the_next_page_and_a_reload_get_the_same_python_without_the_last_figures(tab):
    first = python_of(tab)
    Figure(tab.locator("boundary-lab")).set(C=5)
    tab.reload()
    assert Figure(tab.locator("boundary-lab")).settings["C"] == 1
    assert python_of(tab) == first
    assert visit(tab, "playground.html").results
    assert python_of(tab) == first
    assert census(tab)["figures"] == 1


def test_another_tab_has_another_python_whose_end_harms_only_itself(tab):
    with tab.expect_popup() as opened:
        tab.evaluate("void open(location.href)")  # this copies the tab's storage
    other = opened.value
    figure = Figure(other.locator("boundary-lab")).wait()
    figure.set(C=5)
    assert python_of(other) != python_of(tab)

    end_worker(other)
    with pytest.raises(Error, match="Python stopped"):
        figure.set(C=6)
    expect(figure.wait("failed").notice).to_have_text("Python stopped.")
    Figure(tab.locator("boundary-lab")).set(C=7)
    figure.press("Retry")
    assert figure.wait().settings["C"] == 5
    other.close()


def test_a_reload_gets_away_from_a_python_that_is_stuck(tab):
    first = python_of(tab)
    tab.evaluate(SILENCE)
    Figure(tab.locator("boundary-lab")).slide("C", 1)
    tab.evaluate(SKIP_TIME)
    tab.reload()
    assert python_of(tab) != first


def test_a_page_that_comes_back_from_the_history_cache_goes_on(tab):
    figure, first = Figure(tab.locator("boundary-lab")), python_of(tab)
    figure.set(C=5)
    for event in ("pagehide", "pageshow"):
        tab.evaluate(
            "(type) => dispatchEvent(new PageTransitionEvent(type, {persisted: true}))", event
        )
    assert figure.settings["C"] == 5
    assert (python_of(tab), census(tab)["figures"]) == (first, 1)


def test_a_new_release_starts_its_own_python(tab, site_folder, tmp_path):
    first = python_of(tab)
    tab.host.folder = next_release(site_folder, tmp_path, "2222")
    tab.host.served.clear()
    assert visit(tab, "embed/soft-margin.html").results
    tab.host.folder = site_folder
    assert python_of(tab) != first
    assert {"-2222-" in name for name, _ in tab.host.served if name.endswith(".bin")} == {True}


def test_a_courses_next_page_gets_the_python_of_its_frames(browser, site_folder):
    frame = '<iframe id="{0}" src="SITE/embed/{0}.html"></iframe>'.format
    with course_page(browser, site_folder, cors=False) as page:
        show(page, frame("margin"))
        framed(page, "#margin").wait()
        first = python_of(page.frames[1])
        show(page, frame("line") + frame("softmax"))
        for name in ("#line", "#softmax"):
            framed(page, name).wait()
        assert {python_of(one) for one in page.frames[1:]} == {first}
        assert census(page.frames[1])["figures"] == 2
        assert page.faults == []
