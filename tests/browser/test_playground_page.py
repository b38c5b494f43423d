"""playground.html: links, reloads and saved work. Each load starts Python, so tests are stories."""

from playwright.sync_api import expect

from support.figures import Figure
from support.playground import blobs_csv, upload

STORED_DATASETS = """async () => {
    const done = (request) => new Promise((then) => request.onsuccess = () => then(request.result));
    const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
    const all = await done(database.transaction("playground").objectStore("playground").getAll());
    return all.flatMap((record) => record?.settings?.dataset ?? []);
}"""


def opened(page):
    return Figure(page.locator("boundary-lab")).wait()


def until(page, words):
    expect(page.locator("boundary-lab .readouts")).to_contain_text(words, timeout=60_000)


def test_work_outlasts_a_reload_a_link_and_a_new_visit(page, site):
    page.goto(site + "playground.html#model=svm&C=10")
    fig = opened(page)
    assert fig.settings["C"] == 10
    upload(fig, "large.csv", blobs_csv(20_000))
    fig.set(added=[[1, 1, 0]], C=0.5)
    work = fig.get()
    assert page.url == site + "playground.html"  # the link no longer describes the work

    page.reload()
    assert opened(page).settings == work["settings"]
    assert fig.results["train_confusion"] == work["results"]["train_confusion"]

    page.goto(site + "playground.html#v=1&state=eNqrVkpUsjKs")
    expect(fig.notice).to_contain_text("This link is damaged")
    assert (fig.settings["dataset"], fig.settings["model"]) == ("penguins", "logistic")
    page.go_back()
    until(page, "20,001")
    assert fig.settings == work["settings"]

    page.goto(site + "playground.html?another-visit")
    assert opened(page).settings["dataset"] == "penguins"
    page.get_by_role("button", name="Continue it").click()
    until(page, "20,001")
    assert fig.settings == work["settings"]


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

    assert sorted(page.evaluate(STORED_DATASETS)) == ["iris", "moons"]
    page.get_by_role("button", name="Forget it").click()
    with page.expect_popup() as popup:
        fig.press("Open in a cell")
    cell = popup.value
    cell.get_by_role("button", name="Run").click()
    printed = f"train_error: {work['results']['train_error']:.9f}"[:18]
    expect(cell.get_by_role("log")).to_contain_text(printed, timeout=60_000)
    assert page.evaluate(STORED_DATASETS) == ["moons"]
