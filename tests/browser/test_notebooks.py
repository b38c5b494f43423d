"""A notebook as a lesson, and a page of cells as a notebook."""

import io
import subprocess
import sys
import zipfile
from base64 import b64encode

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from boundarylab.lessons.series import Series
from boundarylab.site.builder import Base
from support.authoring import code_cell as code
from support.authoring import markdown_cell as words
from support.authoring import notebook_of, write
from support.cells import SCRIPT, CellOnPage, cell_html, visit
from support.coursework import saved
from support.storage import stored

DOT = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
PROSE = r"""## Adding **up**

$\newcommand{\w}{w}$ It costs \$5, and $\w_1 < x$ is `a_b`.

-  one
-  [two](https://example.org/)

| a | b |
| --- | --- |
| 1 | 2 |

![A dot](attachment:dot.svg)"""
STEPS = """<div class="staged"><figure><figcaption>A band.</figcaption></figure>
<div class="step"><div class="words"><p>Look.</p></div></div>
<div class="step" style="display:none"><div class="words"><p class="kicker">Try it</p>
<p>Widen it.</p><section class="notes">Too wide.</section></div></div></div>"""
LOAD = "rows = [int(n) for n in open('data/n.txt')]"


def saved_notebook(cell_or_page, label, folder):
    with getattr(cell_or_page, "page", cell_or_page).expect_download() as started:
        cell_or_page.get_by_role("button", name=label).click()
    content, name = started.value.path().read_bytes(), started.value.suggested_filename
    if name.endswith(".zip"):
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    else:
        write(folder, {name: content})
    (path,) = folder.glob("*.ipynb")
    nbformat.validate(notebook := nbformat.read(path, 4))
    return notebook


def printed_in_jupyter(notebook, folder):
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return [each.get("text", "") for cell in notebook.cells for each in cell.get("outputs", [])]


@pytest.mark.journey
def test_a_notebook_is_a_lesson_that_keeps_answers_and_goes_back_to_jupyter(page, host, tmp_path):
    def publish(*cells):
        files = {"sums.ipynb": notebook_of(*cells), "data/n.txt": "1\n2\n"}
        named = Base.kept().named_files(Series.read(write(tmp_path / "mine", files)))
        host.pages |= {name: named[name] for name in ("lessons/sums.html", "lessons/data/n.txt")}
        visit(page, f"{host.url}lessons/sums.html")
        return [CellOnPage(each) for each in page.locator("boundary-cell").all()]

    pictures = {"dot.svg": {"image/svg+xml": b64encode(DOT).decode()}}
    top = words(f"# Sums\n\n{PROSE}", id="a", attachments=pictures), code(LOAD, id="b")
    pasted = "from boundarylab import softmax\nprint(softmax([0, 0]))"
    _, answer, other = publish(*top, code("total = 0", id="c"), code(pasted, id="d"))
    assert page.get_by_alt_text("A dot").evaluate("picture => picture.naturalWidth") == 9
    other.write(f"{pasted}  # mine")
    assert answer.run("print(sum(rows))") == "3"

    # The teacher rewrites one cell, adds another, and cuts and pastes the last.
    edited = code("import math", id="new"), code("...", id="c"), code(pasted, id="e")
    *_, answer, other = publish(*top, *edited)
    assert (answer.code, other.code) == ("print(sum(rows))", f"{pasted}  # mine")

    folder = tmp_path / "saved"
    notebook = saved_notebook(page, "Save as a Jupyter notebook", folder)
    assert notebook.cells[0].source == r"$\newcommand{\w}{w}$"
    assert notebook.cells[1].source.startswith(
        "# Sums\n\n## Adding **up**\n\nIt costs \\\\$5, and $\\w_1 < x$ is `a_b`.\n\n"
        "-  one\n-  [two](<https://example.org/>)\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\n!["
    )
    assert printed_in_jupyter(notebook, folder) == ["3\n", "[0.5 0.5]\n"]

    (wheel,) = folder.glob("*.whl")
    assert wheel.name in notebook.cells[2].source
    assert not any(name.endswith(".md") for name in zipfile.ZipFile(wheel).namelist())
    install = ["pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", "there"]
    subprocess.run([sys.executable, "-m", *install, wheel], cwd=folder, check=True)
    use = "import boundarylab as b; b.load_iris(); assert 'there' in b.SVC.fit.__code__.co_filename"
    subprocess.run([sys.executable, "-c", use], cwd=folder / "there", check=True)


def test_any_page_is_saved_and_a_lone_cell_does_not_disturb_its_session(page, host, tmp_path):
    cells = [("x = 1", "cell session=s"), ("x = 5", "cell"), ("print(x)", "cell session=s")]
    cell = visit(
        page, host.page(SCRIPT + "<p>Words</p>".join(cell_html(*c) for c in cells) + STEPS)
    )
    cell.press("Share")
    expect(cell.element).to_contain_text("link")
    notebook = saved_notebook(cell.element, "Save the page as a notebook", tmp_path)
    *prose, figure = [each.source for each in notebook.cells if each.cell_type == "markdown"]
    assert prose == ["Words"] * 2
    assert figure.startswith("A band. [Open the figure](<http")
    assert figure.endswith(">)\n\nLook.\n\nWiden it.")
    assert printed_in_jupyter(notebook, tmp_path) == ["1\n"]


def test_output_that_an_edit_above_has_outdated_is_not_handed_in_as_current(page, site):
    def outdated():
        stored(page)  # which waits for the page's writes
        records = saved(page, site)["records"]
        return {r["id"]: r["value"]["outdated"] for r in records if r["kind"] == "output"}

    def cell(name):
        page.goto(f"{site}lessons/decisions.html#{name}")
        return CellOnPage(page.locator(f"#{name}"))

    assert "Baseline: 0.37" in cell("baseline").run()
    assert outdated() == {"cell-load-tumours": False, "cell-baseline": False}
    cell("load-tumours").write("y_train = None")
    assert outdated() == {"cell-load-tumours": True, "cell-baseline": True}
