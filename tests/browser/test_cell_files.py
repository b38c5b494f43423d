"""Files that a reader attaches, a page supplies, a link carries and code writes."""

import random

import pytest
from playwright.sync_api import expect

from boundarylab.cell.link import fragment_for
from support.cells import SCRIPT, CellOnPage, cell_html, visit

HEART = b"age,rate,ill\n63,150,yes\n41,172,no\n"
READ = (
    'from boundarylab import read_table\nread_table("heart.csv").xy(["age"], "ill")[0].sum().item()'
)


@pytest.mark.journey
def test_files_come_in_stay_and_go_out(page, host):
    host.pages["data/my notes.txt"] = b"supplied"
    supplied = cell_html('open("my notes.txt").read()', 'cell files="data/my notes.txt"')
    missing = cell_html("1", "cell files=absent.csv")
    address = host.page(SCRIPT + cell_html(READ) + supplied + missing)
    cell = visit(page, address)
    cell.attach("heart.csv", HEART)
    expect(cell.element).to_contain_text("It stays in this browser")
    visit(page, address).start("while True: pass")
    expect(cell.element).to_contain_text("Running")
    cell.press("Stop")
    cell.press("Reset")
    assert cell.run() == "104.0"

    second, third = (CellOnPage(page.locator("boundary-cell").nth(n)) for n in (1, 2))
    assert second.run() == "'supplied'"
    assert "absent.csv could not be loaded. The server answered 404" in third.run()
    page.faults[:] = [fault for fault in page.faults if "404" not in fault]
    assert "FileNotFoundError" in second.run(READ)

    cell.run('out = open("out.bin", "wb")\nout.write(bytes([0, 255]))')
    assert cell.saved_by("Save out.bin (2 bytes)") == ("out.bin", b"\0\xff")
    assert cell.run('open("out.bin", "rb").read()') == r"b'\x00\xff'"
    assert "30 MB in all" in cell.run('open("big", "wb").write(bytes(30_000_001))')
    cell.run('open("heart.csv", "w").write("spoilt")')
    assert cell.run(READ) == "104.0"
    remove = cell.element.get_by_role("button", name="Remove heart.csv")
    remove.evaluate("(button) => (button.click(), button.click())")  # as a double click may
    assert "FileNotFoundError" in cell.run()


def test_a_file_past_the_limit_is_refused(page, site, tmp_path):
    cell = visit(page, f"{site}embed/cell.html")
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(10**9)
    cell.element.locator("input[type=file]").set_input_files(huge.name)
    expect(cell.element).to_contain_text("was not attached. A cell takes 20 files, and 30 MB")


def test_a_link_carries_files_and_share_says_which(page, site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    fragment = fragment_for(READ, {"heart.csv": HEART})
    cell = visit(page, f"{site}embed/cell.html#{fragment}")
    cell.attach("é & <b>.txt", b"\xff")
    cell.press("Share")
    expect(cell.element).to_contain_text("can also read heart.csv and é & <b>.txt")
    link = page.evaluate("navigator.clipboard.readText()")
    assert visit(page, link).saved_by("é & <b>.txt")[1] == b"\xff"
    assert cell.run() == "104.0"
    cell.attach("noise", random.Random(0).randbytes(10**6))
    cell.press("Share")
    expect(cell.element).to_contain_text("A link has no room for")
    for damaged in (fragment.partition("&code")[0], fragment.replace("heart", "..%2Fheart")):
        visit(page, f"{site}embed/cell.html#{damaged}")
        expect(cell.element.get_by_role("alert")).to_contain_text("damaged")
