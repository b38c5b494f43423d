"""Tables in the browser: what is fetched on first use, and the panel of how a file was read."""

import pytest
from playwright.sync_api import expect

from support.figures import Figure
from support.playground import upload
from support.workbooks import workbook

TREES = [["mass", "length", "kind"], [1.5, 20, "oak"], [2.5, 31, "elm"], [3.5, 25, "oak"]]
ON_DEMAND = ("openpyxl", "charset_normalizer", "digits", "breast_cancer")


def test_workbooks_and_large_data_sets_are_fetched_on_first_use(page, host):
    def fetched():
        return [name for name in ON_DEMAND if any(f"/{name}" in path for path, _ in host.served)]

    host.served.clear()
    page.goto(host.url + "playground.html")
    fig = Figure(page.locator("boundary-lab")).wait()
    assert fetched() == []
    fig.choose("dataset", "Handwritten digits")
    assert (sum(map(sum, fig.results["train_confusion"])), fetched()) == (1797, ["digits"])
    upload(fig, "trees.xlsx", workbook(Trees=TREES))
    assert (fig.settings["label"], fetched()) == ("kind", ["openpyxl", "digits"])
    upload(fig, "trees.csv", "mass;kind\n1,5;chêne\n2,5;orme\n3,5;chêne".encode("cp1252"))
    assert fig.results["classes"] == ["chêne", "orme"]
    assert fetched() == ["openpyxl", "charset_normalizer", "digits"]


def test_a_doubt_is_answered_and_a_reading_corrected_in_the_panel(figure):
    fig = figure("playground")
    upload(fig, "seeds.tsv", b"mass\tkind\n1,250\toak\n2,500\telm\n3,750\toak\n9,000\telm")
    panel = fig.element.locator(".reading")
    expect(panel.get_by_role("cell", name="1250", exact=True)).to_be_visible()
    fig.press("A comma, as in 1.234,5")
    expect(panel.get_by_role("cell", name="1.25", exact=True)).to_be_visible()
    expect(panel.locator(".question")).to_have_count(0)
    fig.choose("footer", "1 row")
    assert (fig.settings["decimal"], fig.results["n"]) == (",", 3)
    fig.press("Undo")
    assert fig.results["n"] == 4


@pytest.mark.journey
def test_the_label_is_asked_for_and_a_type_is_chosen_in_the_panel(figure):
    fig = figure("playground")
    rows = (f"{'NY'[n % 5 == 0]},{'NY'[n % 2]},{n % 3},{n * n}" for n in range(30))
    upload(fig, "credit.csv", "\n".join(["default,student,kids,income", *rows]).encode())
    question = fig.element.get_by_role("group", name="Which column is to be predicted?")
    question.get_by_role("button", name="default").click()
    expect(question).to_have_count(0)
    fig.element.get_by_label("Type of kids").select_option(label="text")
    fig.wait()
    assert fig.settings["label"] == "default"
    assert fig.settings["types"] == {"default": "text", "kids": "text"}
    expect(fig.element.get_by_label("Type of kids")).to_have_value('"text"')
