"""playground.html: links, reloads and saved work. Each load starts Python, so tests are stories."""

import json
import re

import pytest
from playwright.sync_api import expect

from boundarylab.figure.settings import VERSION
from support.browsers import eventually
from support.figures import Figure
from support.playground import blobs_csv, upload
from support.storage import leave_behind, sample, set_quota

# What the first release left in IndexedDB: a picked penguin, a drawing, and an edited file.
RELEASE = sample("playground-v1.indexeddb.json") | {"store": "playground"}
LIKE_SAFARI = "Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' })"
NO_STORAGE = """Object.defineProperty(window, "indexedDB", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""
DRAWN = [[-1, 0, 0], [-2, 1, 0], [1, 0.5, 1], [2, -1, 1]]


def opened(page):
    return Figure(page.locator("boundary-lab")).wait()


def until(page, words):
    expect(page.locator("boundary-lab .readouts")).to_contain_text(words)


def notice(page):
    return page.locator("body > .notice")


def earlier_work(page):
    """Open the list, and give its rows."""
    page.get_by_role("button", name="Earlier work").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    return page.get_by_role("dialog").get_by_role("listitem")


def reopen(page, words):
    earlier_work(page).filter(has_text=words).get_by_role("button", name="Open").click()


def saved_project(page):
    with page.expect_download() as download:
        notice(page).get_by_role("button", name="Save project").click()
    return json.loads(download.value.path().read_text("utf-8"))["settings"]


@pytest.mark.journey
def test_work_outlasts_a_reload_a_link_and_a_new_visit(page, site):
    page.goto(site + "playground.html#model=svm&C=10")
    fig = opened(page)
    assert fig.settings["C"] == 10
    upload(fig, "large.csv", blobs_csv(20_000))
    fig.set(added=[[1, 1, 0]], C=0.5)
    work = fig.get()
    assert page.url == site + "playground.html"  # the link no longer describes the work

    page.reload()
    eventually(lambda: opened(page).settings == work["settings"])
    assert fig.results["train_confusion"] == work["results"]["train_confusion"]

    page.goto(site + "playground.html#v=1&state=eNqrVkpUsjKs")
    expect(fig.notice).to_contain_text("This link is damaged")
    assert (fig.settings["dataset"], fig.settings["model"]) == ("penguins", "logistic")
    page.go_back()
    until(page, "20,001")
    assert fig.settings == work["settings"]
    expect(fig.element).not_to_contain_text("This link is damaged")

    page.goto(site + "playground.html?another-visit")
    assert opened(page).settings["dataset"] == "penguins"
    fig.tap(fig.place("point", 3))
    assert fig.settings["selected"] is not None
    expect(earlier_work(page)).to_have_text([re.compile("large.csv.*1 point added")])
    page.get_by_role("button", name="Open large.csv").click()
    until(page, "20,001")
    assert fig.settings == work["settings"]

    page.goto(site + "playground.html?a-third-visit")
    carry_on = page.get_by_role("button", name="Resume large.csv")
    carry_on.click()
    until(page, "20,001")
    assert fig.settings == work["settings"]
    expect(carry_on).to_be_hidden()


def test_the_first_releases_work_opens_whole_and_no_tab_destroys_anothers(page, host):
    leave_behind(page, host, databases=[RELEASE])
    stored = {tuple(key): value for key, value in RELEASE["records"]}
    page.goto(host.url + "playground.html")
    fig = opened(page)
    expect(earlier_work(page).locator("b")).to_have_text(["trees.csv", "Blank page"])
    page.keyboard.press("Escape")
    works = [value for (kind, _), value in stored.items() if kind == "work"]
    for work, (title, results) in zip(works[1:], RELEASE["shown"].items(), strict=True):
        reopen(page, title)
        until(page, f"Rows{results['n']}")
        settings = work["settings"] | {"table": stored["table", work["id"]]}
        assert settings.items() <= fig.settings.items()
        assert results.items() <= fig.results.items()

    other = page.context.new_page()
    other.on("dialog", lambda question: question.accept())
    other.goto(host.url + "playground.html")
    reopen(other, "Open in another tab")
    until(other, "Rows6")
    opened(other).set(k=1)
    rows = earlier_work(other)
    expect(rows).to_have_count(3)
    other.get_by_role("button", name="Delete Blank page").click()
    expect(rows).to_have_count(2)
    other.get_by_role("button", name="Delete all").click()
    expect(rows).to_have_text([re.compile("trees.csv.*Open in another tab")])
    other.close()

    page.reload()
    until(page, "Rows6")
    assert settings.items() <= fig.settings.items()


def test_edits_that_only_change_their_form_stay_one_piece_of_work(page, host):
    key, work = [entry for entry in RELEASE["records"] if entry[0][0] == "work"][-1]
    # Version 2 let the label be plotted, and today each of these edits is written otherwise.
    table = "kind,a,b\n" + "".join(f"{n % 2},{n},{n * n % 7}\n" for n in range(12))
    edits = [[0, 0, 2.5, 1], [1, 1, 3.5, 0]]
    columns = {"x": "kind", "y": "a", "label": "kind", "header": None}
    settings = work["settings"] | columns | {"edits": edits, "added": [], "selected": None}
    records = [[key, work | {"settings": settings}], [["table", work["id"]], table]]
    leave_behind(page, host, databases=[RELEASE | {"records": records}])
    page.goto(host.url + "playground.html")
    reopen(page, "trees.csv")
    until(page, "Rows12")
    fig = opened(page)
    assert fig.settings["edits"] == [[0, 2.5, 0, 1], [1, 3.5, 0, 0]]
    fig.set(x="b")
    assert fig.settings["edits"] == [[0, {"a": 2.5}, 1], [1, {"a": 3.5}, 0]]
    expect(earlier_work(page)).to_have_text([re.compile("trees.csv.* b · 2 points changed")])


def test_points_outlast_other_data_and_storage_that_fails_offers_a_file(page, host):
    set_quota(page, host, 300_000)
    page.goto(host.url + "playground.html#dataset=moons")
    fig = opened(page)
    fig.set(added=DRAWN)
    fig.set(dataset="iris")
    expect(earlier_work(page)).to_have_text([re.compile("Iris.*4 points set aside in .*[Mm]oons")])
    page.keyboard.press("Escape")
    page.reload()
    until(page, "Rows150")
    opened(page).set(dataset="moons")
    assert fig.settings["added"] == DRAWN
    fig.set(dataset="iris")
    fig.set(dataset="penguins", set_aside={})  # as a project does
    notice(page).get_by_role("button", name="Bring them back").click()
    until(page, "Rows150")
    opened(page).set(dataset="moons")
    until(page, "Rows204")
    assert fig.settings["added"] == DRAWN

    upload(fig, "blobs.csv", blobs_csv(30))
    fig.set(edits=[[0], [1]])
    upload(fig, "blobs.csv", blobs_csv(30))
    until(page, "Rows30")
    reopen(page, "2 points removed")
    until(page, "Rows28")

    upload(fig, "large.csv", blobs_csv(40_000))
    expect(notice(page)).to_contain_text("storage is full")
    assert saved_project(page)["table_name"] == "large.csv"


def test_storage_that_is_temporary_or_missing_offers_a_file(page, site):
    for browser, words in ((LIKE_SAFARI, "after seven days"), (NO_STORAGE, "no storage")):
        page.add_init_script(browser)
        page.goto("about:blank")
        page.goto(site + "playground.html#dataset=blank")
        fig = opened(page)
        expect(notice(page)).to_be_hidden()
        fig.set(added=DRAWN)
        expect(notice(page)).to_contain_text(words)
        assert saved_project(page)["added"] == DRAWN


@pytest.mark.journey
def test_a_copied_link_and_a_cell_carry_drawn_points(page, site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(site + "playground.html#dataset=moons&tool=brush&new_class=1")
    fig = opened(page)
    fig.sweep((-1, 1), (1, 1))
    work = fig.get()
    assert work["settings"]["added"]
    fig.press("Copy link")
    expect(fig.notice).to_contain_text("Link copied")
    link = page.evaluate("navigator.clipboard.readText()")
    fig.set(dataset="iris")

    page.goto(link)
    until(page, f"Rows{work['results']['n']}")
    assert fig.settings == work["settings"]

    with page.expect_popup() as popup:
        fig.press("Open in a cell")
    cell = popup.value
    cell.get_by_role("button", name="Run").click()
    printed = f"Training error: {work['results']['train_error']:.1%}"
    expect(cell.get_by_role("log")).to_contain_text(printed)


def test_a_colleagues_project_of_the_same_table_leaves_your_own_as_it_was(page, site):
    page.goto(site + "playground.html")
    fig = opened(page)
    upload(fig, "blobs.csv", blobs_csv(30))
    fig.set(model="knn", k=7)
    theirs = fig.settings | {"model": "tree"}
    project = {"format": "boundarylab-playground", "version": VERSION, "settings": theirs}
    upload(fig, "theirs.json", json.dumps(project).encode(), shown_as="blobs.csv")
    eventually(lambda: fig.settings["model"] == "tree")
    reopen(page, re.compile("neighbours", re.IGNORECASE))
    eventually(lambda: opened(page).settings["model"] == "knn")
    assert fig.settings["k"] == 7


def test_recall_and_precision_are_in_view_with_the_threshold(page, site):
    page.set_viewport_size({"width": 1366, "height": 650})  # a laptop, less the browser's bars
    page.goto(f"{site}playground.html#threshold=0.3&test_fraction=0.3")
    figure = Figure(page.locator("boundary-lab")).wait()
    before = figure.results["test_recall"]
    figure.drag("threshold", 0, to=(0.95, 0), plot=1)
    assert figure.results["test_recall"] < before
    expect(figure.plot(1)).to_be_in_viewport(ratio=1)
    for name in ("recall", "precision"):
        readout = figure.element.locator(".readouts div", has_text=f"Test {name}")
        expect(readout).to_be_in_viewport(ratio=1)
