"""The site's pages take turns in one document, and behave as pages that the browser loads."""

import re

import pytest
from playwright.sync_api import expect

from support.browsers import eventually, watched_page
from support.cells import CellOnPage
from support.coursework import as_file
from support.figures import Figure, census, pick
from support.hosting import hosted
from support.offline import IN_CHARGE
from support.storage import sample, stored

MARGINS = "lessons/margins.html"
TITLES = {
    "index.html": "Boundary Lab: see how classifiers decide",
    "playground.html": "Playground · Boundary Lab",
    "teach.html": "For teachers · Boundary Lab",
    "work.html": "My work · Boundary Lab",
    "present.html": "Present · Boundary Lab",
    "smo.html": "smo.py · Boundary Lab",
    "lessons/glossary.html": "Glossary · Boundary Lab",
    "lessons/decisions.html": "From scores to decisions · Boundary Lab",
    "lessons/kernels.html": "Kernels · Boundary Lab",
    MARGINS: "Margins and support vectors · Boundary Lab",
}
# A link that stays in view, so that following it moves nothing.
ADD_LINK = """(href) => {
    document.getElementById("away")?.remove();
    const link = Object.assign(document.createElement("a"), {href, id: "away", text: "Away"});
    link.style = "position: fixed; top: 0; left: 0; z-index: 99";
    document.querySelector("main").append(link);
}"""
LAYOUT = """() => [...document.querySelectorAll("header, main > :not(#away)")].map((part) => {
    const {x, width} = part.getBoundingClientRect(), {font, color} = getComputedStyle(part);
    return [part.tagName, x, width, font, color];
})"""


@pytest.fixture
def own(browser, site_folder):
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        yield page, host


def begin(page, address):
    page.goto(address)
    page.evaluate("window.isFirstDocument = true")


def is_first_document(page):
    return page.evaluate("window.isFirstDocument ?? false")


def click_link_to(page, address):
    page.evaluate(ADD_LINK, address)
    page.click("#away")


def follow(page, site, path):
    click_link_to(page, site + path)
    expect(page).to_have_title(TITLES[path.partition("#")[0]])


def go(page, by, path):
    page.evaluate("by => history.go(by)", by)
    expect(page).to_have_title(TITLES[path])


def top_of(locator):
    return locator.bounding_box()["y"]


def first_question(page):
    return page.locator('.asked[data-kind="choice"]').first


def answer_first_question(page):
    expect(page.locator("body.opening")).to_have_count(0)  # until then, its place is a guess
    asked = first_question(page)
    asked.get_by_role("radio").first.check()
    asked.get_by_role("button").first.click()
    expect(asked).to_have_class(re.compile("answered"))


def delete_work(page, site):
    follow(page, site, "work.html")
    page.get_by_role("button", name="Delete my work").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator("#report")).to_contain_text("is deleted")


@pytest.mark.journey
def test_a_reader_follows_a_link_and_comes_back_to_the_lesson_as_they_left_it(page, site):
    begin(page, site + MARGINS)
    figure, story = Figure(page.locator("#two-species")), page.locator(".staged").first
    story.locator(".step").nth(1).click()
    expect(story.locator(".count")).to_have_text("2 of 4")
    figure.set(shift=0.2)
    story.locator("summary").first.evaluate("summary => summary.parentElement.open = true")
    page.mouse.wheel(0, 40)
    picture, python = figure.pixels(), page.evaluate("__python.name")
    page.evaluate(ADD_LINK, site + "playground.html")
    scroll = eventually(lambda: page.evaluate("scrollY"))
    page.locator("#away").press("Enter")

    expect(page.locator("#page-announcer")).to_have_text(TITLES["playground.html"])
    assert Figure(page.locator("boundary-lab")).results["n"]
    assert (page.url, page.evaluate("scrollY")) == (site + "playground.html", 0)
    assert (page.evaluate("__python.name"), census(page)["figures"]) == (python, 1)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()

    go(page, -1, MARGINS)
    assert (figure.settings["shift"], figure.pixels()) == (0.2, picture)
    assert page.evaluate("scrollY") == scroll
    expect(page.locator("#away")).to_be_focused()
    expect(story.locator("details").first).to_have_attribute("open", "")
    figure.press("Reset")
    assert (figure.settings["angle"], figure.settings["shift"]) == (-90, 0.14)
    assert is_first_document(page)


def test_every_page_is_laid_out_as_when_it_is_loaded(page, site):
    begin(page, site + MARGINS)
    other = page.context.new_page()
    for path in TITLES:
        follow(page, site, path)
        other.goto(site + path)
        eventually(lambda: page.evaluate(LAYOUT) == other.evaluate(LAYOUT))
        for part in ("meta[name=description]", "header"):
            swapped, loaded = (
                each.locator(part).evaluate("e => e.outerHTML") for each in (page, other)
            )
            assert swapped == loaded
    assert page.locator("boundary-lab").last.locator(".still").first.is_visible()
    assert is_first_document(page)


def test_an_anchor_is_the_target_and_a_page_that_is_built_again_has_its_place(page, site):
    begin(page, site + "index.html")
    follow(page, site, f"{MARGINS}#the-widest-band")
    heading = page.locator("h2:target")
    expect(heading).to_have_text(re.compile("The widest band"))
    assert 0 <= top_of(heading) < 40
    asked = first_question(page)
    asked.evaluate("block => block.scrollIntoView()")
    for path in ("work.html", "smo.html", "present.html", "index.html", "lessons/glossary.html"):
        follow(page, site, path)
    page.reload()
    go(page, -5, MARGINS)
    assert page.url == f"{site}{MARGINS}#the-widest-band"
    eventually(lambda: abs(top_of(asked)), lambda offset: offset < 20)
    go(page, -1, "index.html")
    assert page.evaluate("scrollY") == 0


def test_a_page_that_was_left_by_back_has_its_place_after_a_reload(page, site):
    begin(page, site + "present.html")
    follow(page, site, "lessons/glossary.html")
    page.mouse.wheel(0, 1500)
    eventually(lambda: page.evaluate("scrollY") == 1500)
    noted = """() => {
        const {index, top} = history.state.readingPlace ?? {};
        const block = document.querySelector("main").children[index];
        return index > 0 && block.getBoundingClientRect().top === top;
    }"""
    page.wait_for_function(noted)
    go(page, -1, "present.html")
    page.reload()
    go(page, 1, "lessons/glossary.html")
    eventually(lambda: page.evaluate("scrollY"), lambda scroll: abs(scroll - 1500) < 20)


def test_a_link_to_the_page_on_show_goes_to_its_top_and_fetches_nothing(page, site):
    begin(page, site + "smo.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.evaluate("scrollTo(0, 900)")
    click_link_to(page, site + "smo.html")
    page.wait_for_function("scrollY === 0")
    assert site + "smo.html" not in asked
    assert is_first_document(page)


def test_a_link_within_a_page_is_an_entry_of_the_history(page, site):
    begin(page, site + "smo.html")
    follow(page, site, "teach.html")
    page.locator(".jobs").get_by_role("link", name="Collect").click()
    expect(page.locator("#collecting")).to_be_visible()
    follow(page, site, "work.html")
    go(page, -2, "teach.html")
    expect(page.locator("#collecting")).to_be_hidden()
    page.go_forward()
    expect(page.locator("#collecting")).to_be_visible()
    page.get_by_role("link", name="Teach", exact=True).click()
    expect(page.locator("#collecting")).to_be_hidden()
    page.go_back()
    expect(page.locator("#collecting")).to_be_visible()
    assert is_first_document(page)


def test_work_is_kept_under_its_own_page_and_back_never_shows_it_once_deleted(page, site):
    begin(page, site + "lessons/glossary.html")
    follow(page, site, MARGINS)
    answer_first_question(page)
    CellOnPage(page.locator("boundary-cell").first).write("mine = 1")
    for _ in range(2):
        follow(page, site, "work.html")
        expect(page.locator("#held summary")).to_have_text(
            ["Margins and support vectors: 2 answers"]
        )
        follow(page, site, MARGINS)
        expect(first_question(page).get_by_role("radio").first).to_be_checked()
        assert CellOnPage(page.locator("boundary-cell").first).code == "mine = 1"

    delete_work(page, site)
    go(page, -1, MARGINS)
    assert "mine" not in CellOnPage(page.locator("boundary-cell").first).code
    expect(first_question(page).get_by_role("radio").first).not_to_be_checked()
    assert is_first_document(page)


def test_each_visit_to_the_playground_has_its_own_work(page, site):
    figure = Figure(page.locator("boundary-lab").first)
    begin(page, site + "smo.html")
    follow(page, site, "playground.html#model=svm&C=10")
    assert figure.settings["C"] == 10
    figure.set(added=[[40, 18, 1]])
    eventually(lambda: page.evaluate("history.state.saved"))
    follow(page, site, "work.html")
    expect(page.locator("#others")).to_contain_text("1 piece of work")
    eventually(lambda: "boundarylab.work" not in str(page.evaluate("navigator.locks.query()")))
    go(page, -1, "playground.html")
    assert figure.settings["added"] == [[40, 18, 1]]
    figure.set(C=3)

    follow(page, site, "smo.html")
    follow(page, site, "playground.html")
    expect(page.locator("#earlier-count")).to_have_text(" (1)")
    expect(page.locator("#carry-on")).to_have_text("Resume Palmer penguins")
    assert figure.settings["added"] == []
    page.evaluate("new Promise((done) => (onpopstate = () => done(), history.go(-2)))")
    eventually(lambda: figure.settings["C"] == 3)
    follow(page, site, "smo.html")
    go(page, -1, "playground.html")
    assert figure.settings["C"] == 3
    expect(page.locator("#earlier-count")).to_have_text("")
    assert is_first_document(page)


def test_pages_that_are_left_before_python_is_up_do_nothing_to_the_next(own):
    page, host = own
    host.gate.clear()
    begin(page, host.url + "playground.html#model=tree")
    for path in ("teach.html", MARGINS, "work.html", "index.html"):
        follow(page, host.url, path)
    host.gate.set()
    Figure(page.locator("boundary-lab")).wait()
    assert (census(page)["figures"], page.evaluate("history.state.work")) == (1, None)
    expect(page.locator("body > .notice")).to_be_empty()
    go(page, -4, "playground.html")
    assert Figure(page.locator("boundary-lab")).settings["model"] == "tree"
    assert page.faults == []


def test_a_remembered_step_outlasts_leaving_before_python_is_up(own):
    page, host = own
    quiz = Figure(page.locator("#quiz"))
    page.goto(host.url + "lessons/kernels.html#quiz")
    quiz.wait().press("Kernel SVM")
    settings = quiz.settings
    eventually(lambda: stored(page, "step"))
    page.add_init_script("delete window.SharedWorker; delete window.caches")  # so it starts anew
    host.gate.clear()
    page.reload()
    quiz.wait("waking")
    expect(quiz.element.locator(".root")).to_have_class(re.compile("stale"))
    follow(page, host.url, "smo.html")
    go(page, -1, "lessons/kernels.html")
    host.gate.set()
    eventually(lambda: quiz.settings == settings)


@pytest.mark.parametrize("is_put_by", [True, False])
def test_a_remembered_step_follows_what_is_stored_elsewhere(page, site, is_put_by):
    begin(page, site + "lessons/kernels.html#quiz")
    quiz = Figure(page.locator("#quiz")).wait()
    if is_put_by:
        follow(page, site, "smo.html")
    other = page.context.new_page()
    other.goto(site + "lessons/kernels.html#quiz")
    Figure(other.locator("#quiz")).wait().press("Kernel SVM")
    eventually(lambda: stored(other, "step"))
    other.close()
    if is_put_by:
        go(page, -1, "lessons/kernels.html")
    expect(quiz.element.get_by_role("button", name="Kernel SVM")).to_be_disabled()
    assert quiz.settings["answer"] == "kernel"
    assert [each["value"]["settings"] for each in stored(page, "step")] == [{"answer": "kernel"}]


def test_the_playground_that_is_left_in_mid_fit_comes_back_with_its_last_change(page, site):
    begin(page, f"{site}playground.html#dataset=spirals&n=10000&hidden_units=64&hidden_layers=4")
    figure = Figure(page.locator("boundary-lab")).wait()
    figure.choose("model", "Neural network")
    expect(figure.element.get_by_role("button", name="Cancel")).to_be_visible()
    follow(page, site, "smo.html")
    go(page, -1, "playground.html")
    figure.set(epochs=1, n=100)
    assert figure.settings["model"] == "mlp"


def test_the_show_of_a_cells_figure_ends_with_its_page(page, site):
    begin(page, site + "smo.html")
    follow(page, site, "index.html")
    cell = CellOnPage(page.locator("boundary-cell").first)
    cell.run("from boundarylab import interact\ninteract(lambda a: print(a), a=(0, 5))")
    cell.press("Present")
    expect(page.locator("html")).to_have_css("overflow", "hidden")
    go(page, -1, "smo.html")
    expect(page.locator("html")).to_have_css("overflow", "visible")


def test_a_cell_that_opens_while_back_waits_for_its_page_has_its_own_work(own):
    page, host = own
    cell = page.locator("boundary-cell").first
    begin(page, host.url + "smo.html")
    follow(page, host.url, MARGINS)
    CellOnPage(cell).write("mine = 1")
    eventually(lambda: stored(page, "code"))
    held = []
    page.route(re.compile(r"/element-\w+\.js|smo\.html"), lambda route: held.append(route))
    page.reload()
    eventually(lambda: cell.count() and held)
    page.evaluate("history.back()")
    eventually(lambda: cell.count() and held[1:])
    held[0].continue_()
    assert CellOnPage(cell).code == "mine = 1"
    held[1].continue_()
    expect(page).to_have_title(TITLES["smo.html"])


def test_back_finds_the_place_of_each_entry_of_a_page(own):
    page, host = own
    host.gate.clear()  # so that the figure which opens the lesson is still awaited
    begin(page, host.url + "smo.html")
    follow(page, host.url, MARGINS)
    page.locator(".contents").evaluate("contents => contents.open = true")
    page.locator(".contents li a").last.click()
    expect(page.locator("h2:target")).to_be_in_viewport()
    follow(page, host.url, "smo.html")
    host.gate.set()
    go(page, -1, MARGINS)
    expect(page.locator("h2:target")).to_be_in_viewport()
    follow(page, host.url, "smo.html")
    go(page, -2, MARGINS)
    expect(page.locator("h1")).to_be_in_viewport()

    follow(page, host.url, "teach.html#reference")
    last, snippet = page.locator("#reference > *").last, page.locator("#snippet-link")
    expect(snippet).to_have_value(re.compile("embed/"))
    last.evaluate("part => part.scrollIntoView({block: 'end'})")
    top = top_of(last)
    follow(page, host.url, "smo.html")
    go(page, -1, "teach.html")
    Figure(page.locator("#stage boundary-lab")).get()
    assert top_of(last) == pytest.approx(top, abs=2)


def test_the_teachers_arrangement_outlasts_leaving_before_python_is_up(own):
    page, host = own
    figure = Figure(page.locator("#stage boundary-lab"))
    begin(page, host.url + "teach.html")
    pick(page, "soft-margin")
    figure.set(C=7)
    page.add_init_script("delete window.SharedWorker; delete window.caches")  # so it starts anew
    host.gate.clear()
    page.reload()
    figure.wait("waking")
    follow(page, host.url, "smo.html")
    go(page, -1, "teach.html")
    host.gate.set()
    eventually(lambda: figure.settings["C"] == 7)


@pytest.mark.parametrize("path", ["playground.html", "teach.html"])
def test_undo_goes_back_as_far_as_the_work_that_was_restored(page, site, path):
    begin(page, site + path)
    if path == "teach.html":
        pick(page, "soft-margin")
    figure = Figure(page.locator("boundary-lab").first)
    figure.set(C=7)
    for come_back in (lambda: (follow(page, site, "smo.html"), go(page, -1, path)), page.reload):
        come_back()
        eventually(lambda: figure.settings["C"] == 7)
        expect(figure.control("undo")).to_be_disabled()
        figure.press("Reset")
        assert figure.settings["C"] == 1
        figure.press("Undo")
        assert figure.settings["C"] == 7


def test_work_that_was_still_to_be_restored_is_there_when_the_figure_starts_again(own):
    page, host = own
    host.gate.clear()
    page.goto(host.url + "embed/soft-margin.html")
    figure = Figure(page.locator("boundary-lab")).wait("waking")
    figure.evaluate("""async (element) => {
        const [restoring, place] = [element.set({C: 7}, {restore: true}), element.parentNode];
        element.remove();
        await restoring.catch(() => {});
        place.append(element);
    }""")
    host.gate.set()
    assert figure.settings["C"] == 7


def test_collect_has_the_comments_that_another_tab_wrote_while_it_was_put_by(page, site):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(site + "teach.html#collect")
        tab.set_input_files("#pick-files", as_file(sample("work-v1.json")))
        expect(tab.locator("#class tbody tr")).to_have_count(1)
    follow(page, site, "smo.html")
    other.locator("#class tbody th button").click()
    other.locator("#reader").get_by_role("textbox").first.fill("Well put.")
    eventually(lambda: stored(other, "comment"))
    go(page, -1, "teach.html")
    expect(page.locator("#comment-count")).to_have_text("1 comment")


def test_a_file_that_code_wrote_is_not_found_from_another_page_or_after_deleting(page, site):
    look = "import os\nprint(os.path.exists('mine.txt'), hasattr(os, 'mine'))"
    write = "import os\nos.mine = open('mine.txt', 'w').write('x')"
    cell = page.locator("boundary-cell").first
    begin(page, site + MARGINS)
    CellOnPage(cell).run(write)
    follow(page, site, "index.html")
    assert CellOnPage(cell).run(look) == "False True"
    CellOnPage(cell).run(write)
    delete_work(page, site)
    follow(page, site, "index.html")
    assert CellOnPage(cell).run(look) == "False False"


def test_the_teachers_figure_and_slides_outlast_a_show(page, site):
    begin(page, site + "teach.html#present")
    pick(page, "soft-margin")
    figure = Figure(page.locator("#stage boundary-lab"))
    figure.set(C=7)
    page.locator("#add-slide").get_by_role("button").click()
    expect(page.locator("#slide-list > li")).to_have_count(1)
    page.click("#present-slides")
    assert Figure(page.locator("boundary-lab[present]")).settings["C"] == 7
    go(page, -1, "teach.html")
    eventually(lambda: figure.settings["C"] == 7)
    assert page.evaluate("getComputedStyle(document.documentElement).overflow") == "visible"
    go(page, 1, "present.html")
    expect(page.locator("boundary-lab[present]")).to_have_count(1)
    assert is_first_document(page)


def test_a_lecture_ends_with_its_page_and_goes_on_after_back(page, site):
    begin(page, site + "smo.html")
    follow(page, site, f"{MARGINS}#present=true")
    counter = page.locator(".turner [role=status]")
    expect(counter).to_have_text(re.compile("^1 of"))
    go(page, -1, "smo.html")
    expect(page.locator("header")).to_be_visible()
    page.keyboard.press("PageDown")
    eventually(lambda: page.evaluate("scrollY"))
    go(page, 1, MARGINS)
    page.keyboard.press("PageDown")
    expect(counter).to_have_text(re.compile("^2 of"))


def test_cells_keep_their_python_but_a_new_page_runs_its_session_from_the_top(page, site):
    begin(page, site + "lessons/decisions.html")
    for visit in range(2):
        first, second = (CellOnPage(page.locator("boundary-cell").nth(at)) for at in range(2))
        first.write("import sys\nsys.runs = getattr(sys, 'runs', 0) + 1")
        assert second.run("sys.runs").split()[0] == str(visit + 1)
        follow(page, site, "smo.html")
        page.go_back()
        expect(second.log).to_have_text(re.compile(f"^{visit + 1}"))
        follow(page, site, "smo.html")
        follow(page, site, "lessons/decisions.html")


def test_a_slow_page_shows_progress_and_gives_way_to_a_later_link(own):
    page, host = own
    begin(page, host.url + "smo.html")
    host.gated = "work.html"
    host.gate.clear()
    page.get_by_role("link", name="My work").click()
    bar = "getComputedStyle(document.documentElement, '::before').content !== 'none'"
    assert (page.evaluate(bar), page.url) == (True, host.url + "smo.html")
    follow(page, host.url, "present.html")
    with page.expect_response(re.compile("work-")):
        host.gate.set()
    go(page, -1, "smo.html")
    go(page, 1, "present.html")
    assert not page.evaluate(bar)


def test_what_cannot_be_swapped_in_is_loaded_by_the_browser(own):
    page, host = own
    newer = re.sub(b'(edition" content=")', rb"\1newer", host.content("present.html"))
    host.pages["present.html"] = newer
    host.page("<h1>The teacher's own</h1>", "lessons/own.html")
    for path in ("present.html", "lessons/own.html", "embed/line.html", "licences.txt"):
        begin(page, host.url + "smo.html")
        with page.expect_event("domcontentloaded"):
            click_link_to(page, host.url + path)
        assert (page.url, is_first_document(page)) == (host.url + path, False)
        page.go_back()
        expect(page).to_have_title(TITLES["smo.html"])
    assert page.faults == []


def test_back_to_a_page_of_a_newer_edition_loads_it(own):
    page, host = own
    begin(page, host.url + "present.html")
    follow(page, host.url, "smo.html")
    page.reload()
    page.evaluate("window.isFirstDocument = true")
    host.pages["present.html"] = re.sub(
        b'(edition" content=")', rb"\1a", host.content("present.html")
    )
    with page.expect_event("domcontentloaded"):
        page.evaluate("history.back()")
    expect(page).to_have_title(TITLES["present.html"])
    assert not is_first_document(page)
    go(page, 1, "smo.html")


def test_a_python_that_is_stuck_is_not_passed_on(page, site):
    begin(page, site + "playground.html")
    figure = Figure(page.locator("boundary-lab").first).wait()
    page.evaluate("() => { __python.postMessage = () => {}; }")
    figure.slide("C", 1)
    page.evaluate("() => { const later = performance.now() + 1e4; performance.now = () => later; }")
    follow(page, site, "index.html")
    assert figure.wait().results
    assert not is_first_document(page)


def test_links_are_followed_offline(browser, site_folder):
    with (
        hosted(site_folder) as host,
        watched_page(browser, [host.origin], service_workers="allow") as page,
    ):
        begin(page, host.url + "smo.html")
        page.wait_for_function(IN_CHARGE)
        host.down = True
        follow(page, host.url, MARGINS)
        assert Figure(page.locator("#two-species")).results
        assert is_first_document(page)


def test_pages_that_cannot_be_returned_to_are_freed(page, site):
    begin(page, site + "smo.html")
    page.evaluate("window.bodies = []")
    for path in (MARGINS, "index.html"):
        follow(page, site, path)
        Figure(page.locator("boundary-lab").first).get()
        CellOnPage(page.locator("boundary-cell").first)
        page.evaluate("void bodies.push(new WeakRef(document.body))")
    for path in ("lessons/glossary.html", "smo.html", "present.html", "work.html"):
        follow(page, site, path)
    left = "bodies.filter((body) => body.deref()).length"
    eventually(lambda: page.request_gc() or page.evaluate(left), lambda count: count == 0)
