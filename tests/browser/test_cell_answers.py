"""A learner's answer outlasts new releases, an author's edits, other frames and other tabs."""

import json
from pathlib import Path

from playwright.sync_api import expect

from support.browsers import eventually
from support.cells import SCRIPT, CellOnPage, cell_html, visit
from support.storage import set_quota

# What release 077b5b8 put in localStorage when each of its cells was typed in. {site} is its path.
RELEASED = json.loads((Path(__file__).parents[1] / "samples" / "cells-v1.json").read_text("utf-8"))
RELU = "def relu(z):\n    return z"


def store_released(page, host):
    page.goto(host.page(""))
    path = host.url.removeprefix(host.origin)
    entries = [[key.replace("{site}", path), code] for key, code in RELEASED.items()]
    page.evaluate("entries => entries.forEach(entry => localStorage.setItem(...entry))", entries)


def cells_at(page, address):
    visit(page, address)
    return [CellOnPage(each) for each in page.locator("boundary-cell").all()]


def codes_at(page, address):
    return [cell.code for cell in cells_at(page, address)]


def test_every_answer_saved_in_the_releases_lessons_is_in_one_of_todays_cells(
    page, host, site_folder
):
    """If a rewritten lesson fails this, give the cell `was=`: see docs/cell.md."""
    store_released(page, host)
    page.route("**/*.wasm", lambda route: None)  # The figures need not start.
    shown = []
    for lesson in sorted((site_folder / "lessons").glob("*.html")):
        page.goto(f"{host.url}lessons/{lesson.name}")
        for element in page.locator("boundary-cell").all():
            element.scroll_into_view_if_needed()
            shown.append(CellOnPage(element).code)
    answers = [code for key, code in RELEASED.items() if "lessons/" in key]
    assert [shown.count(answer) for answer in answers] == [1] * 7


def test_the_releases_other_kinds_of_key_still_open(page, host):
    store_released(page, host)
    cells = cell_html(RELU, "cell id=relu") + cell_html("# yours") * 2
    assert codes_at(page, host.page(SCRIPT + cells)) == [f"course = {n}" for n in range(3)]
    assert visit(page, f"{host.url}embed/cell.html").code == "alone = 0"
    assert visit(page, f"{host.url}embed/cell.html#v=1&code=eNozU9BSMAcAAogA2A").code == "link = 0"


def test_an_answer_follows_a_rewritten_cell_from_page_to_page(page, host):
    store_released(page, host)
    info = 'cell id=safe was="lessons/boundaries.html,second.html#def softmax"'
    cell = visit(page, host.page(SCRIPT + cell_html("all_new = 1", info), "second.html"))
    assert cell.code == "boundaries = 1"
    cell.write("improved = 1")
    third = host.page(SCRIPT + cell_html("newer = 1", info), "third.html")
    assert visit(page, third).code == "improved = 1"
    cell.press("Reset")
    assert (visit(page, third).code, cell.earlier) == ("newer = 1", ["improved = 1"])


def test_an_answer_outlasts_a_new_starter_and_a_new_id_and_taking_the_starter(page, host):
    visit(page, host.page(SCRIPT + cell_html(RELU))).write("mine = 1")
    revised = f"# Negative inputs should give nothing but zero.\n{RELU}"
    other = cell_html("print('unrelated')")
    first, cell = cells_at(page, host.page(SCRIPT + other + cell_html(revised)))
    assert (first.code, cell.code) == ("print('unrelated')", "mine = 1")
    cell.write("mine = 2")
    address = host.page(SCRIPT + other + cell_html(revised, "cell id=relu"))
    assert codes_at(page, address) == ["print('unrelated')", "mine = 2"]
    expect(cell.element.get_by_role("alert")).to_contain_text("starting code has changed")
    cell.press("Get the new starter")
    assert (codes_at(page, address)[1], cell.earlier) == (revised, ["mine = 2"])
    cell.element.get_by_text("Your earlier code").click()
    cell.press("Put it back in the editor")
    assert (codes_at(page, address)[1], cell.earlier) == ("mine = 2", [])
    expect(cell.element.get_by_role("alert")).to_be_hidden()


def test_inserting_a_cell_with_the_same_starter_moves_no_answer(page, host):
    def course(*tasks):
        return host.page(SCRIPT + "".join(f"<p>{t}</p>{cell_html('# yours')}" for t in tasks))

    for cell, code in zip(cells_at(page, course("Add", "Sort a list")), "ab", strict=True):
        cell.write(code)
    assert codes_at(page, course("Count", "Add", "Sort a list")) == ["# yours", "a", "b"]
    assert codes_at(page, course("Count", "Add", "Mean", "Sort the list"))[2:] == ["# yours", "b"]


def test_two_frames_keep_their_own(page, host):
    address = host.page('<iframe src="embed/cell.html" height=400></iframe>' * 2)

    def framed():
        page.goto(address)
        frames = page.locator("iframe").all()
        return [CellOnPage(frame.content_frame.locator("boundary-cell")) for frame in frames]

    for cell, code in zip(framed(), "ab", strict=True):
        cell.write(code)
    assert [cell.code for cell in framed()] == ["a", "b"]


def test_one_tab_cannot_destroy_anothers(page, host):
    address, tab = host.page(SCRIPT + cell_html(RELU)), page.context.new_page()
    here, there = visit(page, address), visit(tab, address)
    here.write("a")
    expect(there.editor).to_have_text("a")
    there.write("b")
    eventually(lambda: [(cell.code, cell.earlier) for cell in (here, there)] == [("b", ["a"])] * 2)
    here.press("Reset")
    eventually(lambda: (here.code, here.earlier) == (RELU, ["a", "b"]))
    assert (visit(tab, address).code, there.earlier) == (RELU, ["a", "b"])


def test_an_untouched_cell_follows_another_tab_and_carries_its_answer_on(page, host):
    address, tab = host.page(SCRIPT + cell_html(RELU)), page.context.new_page()
    here, there = visit(page, address), visit(tab, address)
    there.write("solved = 1")
    tab.close()
    expect(here.element.get_by_role("textbox")).to_have_text("solved = 1")
    here.write("solved = 12")
    assert (visit(page, address).code, here.earlier) == ("solved = 12", [])


def test_full_storage_is_said_and_a_file_is_offered(page, host):
    set_quota(page, host, 1)
    cell = visit(page, host.page(SCRIPT + cell_html(RELU)))
    cell.write("mine = 'é'")
    expect(cell.element).to_contain_text("storage is full")
    assert cell.saved_by("Save as a file") == ("cell.py", "mine = 'é'".encode())
    set_quota(page, host, 10**8)
    cell.write("mine = 2")
    expect(cell.element.get_by_text("storage is full")).to_be_hidden()
    assert cell.earlier == []
