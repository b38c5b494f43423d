"""The playground's figure, through real controls, pointers and files."""

import struct

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.svm import SVC

from boundarylab import load_table
from support.browsers import eventually
from support.playground import HEART_INPUTS, NASTY_NAMES, blobs_csv, nasty_csv, shown_table, upload

X, Y = load_table("penguins").xy(["bill_length_mm", "bill_depth_mm"], "species")


@pytest.mark.journey
def test_esl_figure_12_3_from_a_file_through_the_controls(figure, reference):
    fig = figure("playground")
    upload(fig, "esl_mixture.csv", (reference / "esl_mixture.csv").read_bytes())
    fig.choose("model", "Support vector machine")
    fig.choose("kernel", "RBF")
    fig.control("gamma").locator("input").fill("0")  # log₁₀ γ
    assert (fig.settings["gamma"], fig.settings["C"]) == (1, 1)
    assert (fig.results["train_error"], fig.results["n_support"]) == (0.16, 116)
    expect(fig.element.locator(".readouts")).to_contain_text("Training error16.0%")


def test_esl_table_4_2_from_a_file_through_the_controls(figure, reference):
    fig = figure("playground")
    upload(fig, "esl_saheart.csv", (reference / "esl_saheart.csv").read_bytes())
    for box in fig.control("inputs").get_by_role("checkbox").all():
        fig.get()  # the last tick is answered, and the axes have followed it
        if box.evaluate("box => JSON.parse(box.value)") in HEART_INPUTS:
            box.check()
    for name in set(fig.settings["inputs"]) - set(HEART_INPUTS):
        fig.control("inputs").get_by_label(name, exact=True).uncheck()
    fig.toggle("penalty")
    assert fig.settings["inputs"] == HEART_INPUTS
    coefficients = fig.element.locator(".coefficients table")
    expect(coefficients).to_be_visible()
    shown = shown_table(coefficients.evaluate("table => table.outerHTML"), "log-odds of 1")
    published = {
        "sbp": (0.006, 0.006),
        "tobacco": (0.080, 0.026),
        "ldl": (0.185, 0.057),
        "famhist_Present": (0.939, 0.225),
        "obesity": (-0.035, 0.029),
        "alcohol": (0.001, 0.004),
        "age": (0.043, 0.010),
        "intercept": (-4.130, 0.964),
    }
    assert list(shown) == list(published)
    for term, row in shown.items():
        ours = [float(row[column].replace("−", "-")) for column in ("coefficient", "std. error")]
        assert ours == pytest.approx(published[term], abs=0.000501), term

    fig.toggle("decide")
    before = [fig.pixels(plot) for plot in range(4)]
    fig.drag("threshold", 0, (0.3, 0), plot=1)
    assert fig.settings["threshold"] == pytest.approx(0.3, abs=0.005)
    assert all(fig.pixels(plot) != before[plot] for plot in range(4))
    fig.control("threshold").locator("input").fill("0.3")
    assert fig.results["train_confusion"] == [[189, 113], [34, 126]]
    expect(fig.element.locator(".readouts")).to_contain_text("Training AUC0.782")


def test_what_a_drag_does_not_resend_stays_on_the_page(figure):
    fig = figure("playground", dataset="overlap", test_fraction=0.3, decide=True)
    fig.element.locator(".figure").evaluate(
        """(figure) => {
            const parts = ["select", "table", ".axes text", "[data-plot]", ".coefficients tr"];
            const counts = () => parts.map((part) => figure.querySelectorAll(part).length).join();
            const note = () => seen.push([counts(), figure.querySelector(".details").textContent]);
            window.seen = [];
            note();
            new MutationObserver(note).observe(figure, { subtree: true, characterData: true });
        }"""
    )
    fig.drag("threshold", 0, (0.8, 0), plot=1)
    threshold = fig.settings["threshold"]
    counts, tables = map(set, zip(*fig.page.evaluate("seen"), strict=True))
    assert len(counts) == 1
    assert len(tables) > 1
    box = fig.control("threshold").locator("input")
    assert float(box.input_value()) == pytest.approx(threshold, abs=0.001)


@pytest.mark.journey
def test_the_picture_follows_a_drag_and_the_fit_is_scikit_learns(figure):
    fig = figure("playground", model="svm")
    fig.slide("C", 0.2)
    before, mouse = fig.pixels(), fig.page.mouse
    item = int(X[:, 0].argmax())
    start, end = fig.on_screen(X[item], (33, 14))
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=4)
    assert fig.pixels() != before  # with the button still down
    mouse.up()
    ((row, x, y, _),) = fig.settings["edits"]
    assert (row, x, y) == pytest.approx((item, 33, 14), abs=0.1)
    moved = np.vstack([X[:item], [x, y], X[item + 1 :]])
    theirs = SVC(kernel="linear", C=fig.settings["C"], tol=1e-8).fit(moved - moved.mean(axis=0), Y)
    assert np.allclose(fig.results["coef"], theirs.coef_, atol=1e-3)
    fig.press("Undo")
    assert fig.settings["edits"] == []


@pytest.mark.journey
def test_each_tool_and_the_hover(figure):
    fig = figure("playground", dataset="blank")
    fig.choose("tool", "Brush")
    fig.sweep((-3, -2), (3, -2))
    brushed = fig.results["n"]
    fig.choose("tool", "Add")
    fig.choose("new_class", "B")
    fig.tap((0, 2))
    assert fig.results["train_confusion"][1] in ([0, 1], [1, 0])
    assert fig.results["n"] == brushed + 1 > 6
    fig.choose("tool", "Relabel")
    fig.choose("new_class", "C (new)")
    fig.tap((0, 2))
    assert fig.settings["added"][-1][2] == 2
    fig.page.mouse.move(*fig.on_screen((1, -2.5))[0])
    expect(fig.element.locator(".tip")).to_contain_text("Predicted: A")
    fig.choose("tool", "Remove")
    fig.sweep((-1, 2), (1, 2))
    assert fig.results["n"] == brushed


def test_a_table_can_be_pasted_or_dropped_and_a_damaged_workbook_is_refused(figure):
    fig = figure("playground")
    hand_over = """(root, [kind, text]) => {
        const data = new DataTransfer();
        if (kind === "paste") data.setData("text/plain", text);
        else data.items.add(new File([text], "dropped.csv"));
        root.dispatchEvent(kind === "paste"
            ? new ClipboardEvent(kind, {clipboardData: data})
            : new DragEvent(kind, {dataTransfer: data}));
    }"""
    for kind, rows, name in (("paste", 30, "Pasted text"), ("drop", 40, "dropped.csv")):
        text = blobs_csv(rows).decode().replace(",", "\t")
        fig.element.locator(".root").evaluate(hand_over, [kind, text])
        expect(fig.control("dataset")).to_contain_text(name)
        assert fig.results["n"] == rows
    book = {"name": "book.xlsx", "mimeType": "application/zip", "buffer": b"PK\x03\x04"}
    fig.element.locator("input[type=file]").set_input_files(book)
    expect(fig.notice).to_contain_text("workbook")
    assert fig.results["n"] == 40


@pytest.mark.journey
def test_names_stay_text_and_every_file_downloads(figure):
    fig = figure("playground")
    upload(fig, "odd.csv", nasty_csv())
    expect(fig.element.locator(".axes").first).to_contain_text(NASTY_NAMES[1])
    assert fig.element.locator("img").count() == 0
    saved = {}
    for label in ("PNG", "SVG", "CSV", "scikit-learn script", "Save project"):
        with fig.page.expect_download() as download:
            fig.press(label)
        saved[label] = download.value.path().read_bytes()
    assert saved["PNG"].startswith(b"\x89PNG")
    assert struct.unpack(">I", saved["PNG"][16:20])[0] > 1000
    assert saved["SVG"].startswith(b"<svg")
    assert saved["CSV"].startswith(b'\xef\xbb\xbf"<img')
    assert b"from sklearn" in saved["scikit-learn script"]
    settings = fig.settings
    fig.press("Reset")
    upload(fig, "odd.csv.json", saved["Save project"], shown_as="odd.csv")
    eventually(lambda: fig.settings == settings)


def test_a_slow_fit_shows_progress_and_can_be_cancelled(figure):
    fig = figure("playground", dataset="spirals", n=10_000, hidden_units=64, hidden_layers=4)
    fig.choose("model", "Neural network")
    expect(fig.element.locator("progress").first).to_be_visible()
    fig.press("Cancel")
    expect(fig.notice).to_contain_text("Cancelled")
    expect(fig.element.locator(".readouts")).to_have_css("opacity", "0.35")
    fig.choose("model", "Decision tree")
    expect(fig.element.locator(".readouts")).to_have_css("opacity", "1")
    assert np.sum(fig.results["train_confusion"]) == 10_000
    expect(fig.element).to_contain_text("a sample of 2,000 of the 10,000 rows")


def test_a_plot_that_appears_later_is_painted_and_follows_its_model(figure):
    fig = figure("playground", dataset="moons", model="tree")
    fig.set(second_model="tree")
    assert fig.pixels(1) == fig.pixels(0)
    fig.set(second_max_depth=1)
    assert fig.pixels(1) != fig.pixels(0)
    fig.set(max_depth=1)
    assert fig.pixels(1) == fig.pixels(0)


def test_a_plot_takes_room_only_while_it_is_in_use(figure):
    fig = figure("playground")
    shown = fig.element.locator("[data-plot]:visible")
    expect(shown).to_have_count(1)
    fig.set(second_model="tree", cross_validate=True)
    expect(shown).to_have_count(3)
    fig.set(second_model="none")
    expect(shown).to_have_count(2)


@pytest.mark.journey
def test_ticking_an_input_keeps_edits_and_says_what_it_dropped(figure):
    fig = figure("playground", edits=[[0], [1, 2]], added=[[40, 15, 1]])
    fig.element.get_by_text("Data: inputs and test rows").click()
    fig.element.get_by_role("checkbox", name="body_mass_g").check()
    expect(fig.element).to_contain_text("Dropped: 1 added point")
    assert (fig.settings["edits"], fig.results["n"]) == ([[0], [1, 2]], 341)
