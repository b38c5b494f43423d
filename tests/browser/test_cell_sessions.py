"""Cells that share their variables, on any page."""

import re

import pytest
from playwright.sync_api import expect

from support.cells import SCRIPT, CellOnPage, cell_html, visit

CELLS = {
    "session=s files=data/n.txt": (
        'n = int(open("data/n.txt").read())\ndef over(k):\n    return n / k\nn'
    ),
    "": '"n" in dir()',
    "session=s id=more": "n += 1\nprint(n)\n# %% check\nn = 100",
    "session=s id=last": "over(2)",
}


@pytest.mark.journey
def test_a_session_has_no_hidden_order(page, host):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    host.pages["data/n.txt"] = b"5"
    address = host.page(SCRIPT + "".join(cell_html(c, f"cell {a}") for a, c in CELLS.items()))
    visit(page, address)
    first, lone, more, last = map(CellOnPage, page.locator("boundary-cell").all())
    outdated = page.get_by_role("log", name="Output, out of date")
    expect(more.element).to_contain_text("Cell 3: continues from cell 1")

    assert last.run() == "3.0"
    assert (first.log.inner_text().strip(), more.log.inner_text().strip()) == ("5", "6")
    assert lone.run() == "False"
    for _ in range(2):
        assert more.run().startswith("6\n")
    expect(outdated).to_have_text(["3.0"])
    assert last.run() == "3.0"
    expect(more.log).to_contain_text("Correct")  # so it did not run again
    expect(outdated).to_have_count(0)

    first.attach("n.txt", b"7")
    expect(outdated).to_have_count(3)
    assert last.run() == "4.0"
    assert "ZeroDivisionError" in last.run("over(0)")
    expect(page.locator(".failing")).to_have_text(["return n / k", "over(0)"])

    more.write("n += 3\nmissing")
    said = last.run("over(2)")
    assert "because cell 3 did not reach its end.\nNameError: name 'missing'" in said
    last.press("Go to cell 3")
    expect(more.editor).to_be_focused()
    last.press("Run anyway")
    expect(last.log).to_have_text(re.compile(r"^Cell 3 stopped with an error.*5\.0$"))
    last.wait_for("idle")

    more.write("print('begun')\nwhile True: pass")
    last.start()
    expect(more.log).to_have_text("begun")
    last.press("Stop")
    expect(last.log).to_have_text("Stopped in cell 3.")
    assert (more.status, last.status) == ("idle", "idle")
    more.press("Reset")
    assert last.run() == "4.0"

    other = page.context.new_page()
    visit(other, address).write("n = 1\nover = lambda k: n * k")
    expect(outdated).to_have_count(3)
    other.close()
    assert last.run() == "4"
    last.press("Share")
    expect(last.element).to_contain_text("It begins with the cells above")
    shared = visit(page, page.evaluate("navigator.clipboard.readText()"))
    assert shared.run().split() == ["2", "4"]
    assert shared.run('open("data/n.txt").read()') == "'7'"


def test_a_crash_while_a_session_goes_back_is_said_and_the_next_run_works(page, host):
    fragile = "import os\nclass Fragile:\n    def __getstate__(self):\n"
    fragile += "        return vars(self) and os._exit(1)\nthing = Fragile()"
    cells = (cell_html(code, "cell session=s") for code in (fragile, "thing.x = 1\nthing.x"))
    visit(page, host.page(SCRIPT + "".join(cells)))
    last = CellOnPage(page.locator("boundary-cell").last)
    assert last.run() == "1"
    assert "Python crashed" in last.run()
    assert last.run() == "1"
