"""A course's lab in a cell, with the real libraries, on a phone's dense and dark screen."""

import pytest
from playwright.sync_api import expect

from support.browsers import watched_page
from support.cells import visit
from support.coursework import as_file, saved

PHONE = {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 3}
LAB = """%matplotlib inline
import matplotlib.pyplot as plt, pandas as pd
from IPython.display import display
from sklearn.datasets import load_iris
iris = load_iris(as_frame=True).frame
plt.plot([1, 2], label="$x^2$")
plt.title("Errors")
plt.show()
iris.plot.scatter(0, 1, c=2, s=400, alpha=0.5)
marked = pd.DataFrame({"<i>": ["<b>a</b>", "b"], "n": [1, 2]})
display(marked.style.highlight_max("n"))
iris
"""
WHOLE_NUMBERS = """import io, numpy as np, pandas as pd, matplotlib.pyplot as plt
from scipy import sparse
from sklearn import cluster, datasets, preprocessing, tree
s = pd.Series([52000.0, 3])
print([*s.astype(int) ** 2], [*(s > 0) * 52000 * 52000], [*s.astype(np.int32) ** 2])
print(pd.Series([3e9], dtype=int), s.to_frame("a").astype({"a": int}).dtypes == int)
print(pd.read_csv(io.StringIO("a\\n3000000000"), dtype={"a": int}))
iris = datasets.load_iris(as_frame=True).frame
iris["code"] = preprocessing.LabelEncoder().fit_transform(iris.target)
print([*iris.select_dtypes("int64")], np.square(iris.code * 52000).max())
print(plt.bar([0], [3 * 10**9]).datavalues, plt.close())
rows = np.arange(150)
X = sparse.csr_matrix((np.ones(150), (rows, rows // 50)))
print(tree.DecisionTreeClassifier().fit(X, rows // 50).score(X, iris.target))
print(np.bincount(cluster.KMeans(3, random_state=0).fit(X).labels_))
"""


@pytest.fixture(scope="module")
def page(browser, host):
    with watched_page(browser, [host.origin], color_scheme="dark", **PHONE) as page:
        yield page
        assert page.faults == []


@pytest.fixture(scope="module")
def cell(page, host):
    return visit(page, f"{host.url}embed/cell.html")


def test_whole_numbers_are_a_laptops(cell, capsys):
    exec(WHOLE_NUMBERS, {})
    assert cell.run(WHOLE_NUMBERS) == capsys.readouterr().out.strip()


@pytest.mark.parametrize(
    "call",
    [
        "import pandas\npandas.read_csv(address)",
        "import seaborn\nseaborn.utils.DATASET_NAMES_URL = address\nseaborn.load_dataset('tips')",
        "from sklearn import datasets\ndatasets._openml._SEARCH_NAME = address\n"
        "datasets.fetch_openml('adult')",
    ],
)
def test_a_download_gets_a_sentence_and_no_retries(cell, host, call):
    address = f"{host.url}a.csv".replace("http:", "https:" if "pandas" in call else "http:")
    assert f"cannot download {address}" in cell.run(f"address = {address!r}\n{call}")
    expect(cell.log.locator("> *")).to_have_class(["error", "advice"])
    expect(cell.log.locator(".advice")).to_contain_text("cannot reach the internet")


def test_figures_and_tables_are_shown_and_handed_in(cell, page, host):
    cell.run(LAB)
    expect(cell.log.locator("> *")).to_have_class(["picture"] * 4)
    check_lab(cell.log)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    output = cell.element.evaluate("async cell => (await cell.get()).results.output")
    assert "A figure. Errors: Lines." in output
    assert "\n0\t5.1\t3.5\t1.4\t0.2\t0\n" in output
    figure = cell.log.get_by_role("img").first
    figure.click()
    assert figure.bounding_box()["width"] > 500

    work = saved(page, host.url)
    page.goto(f"{host.url}teach.html#collect")
    page.set_input_files("#pick-files", as_file(work))
    page.get_by_role("button", name=work["student"]).click()
    for place in range(4):
        picture = page.locator("#reader .drawn").nth(place)
        picture.scroll_into_view_if_needed()
        expect(picture.locator("img, table")).to_be_attached()
    check_lab(page.locator("#reader"))


def check_lab(shown):
    expect(shown.locator(".bitmap img")).to_have_count(2)
    for figure, kind in zip(shown.locator(".bitmap img").all(), ("png", "webp"), strict=True):
        assert figure.get_attribute("src").startswith(f"data:image/{kind}")
        pixels = figure.evaluate("async image => (await image.decode(), image.naturalWidth)")
        assert 250 < figure.bounding_box()["width"] <= min(360, pixels / 3)
    expect(shown.get_by_role("img", name="Points of sepal width (cm) against")).to_be_visible()
    expect(shown.get_by_role("cell", name="<b>a</b>")).to_be_visible()
    highest = shown.locator(".styled td").last
    expect(highest).to_have_css("background-color", "rgb(255, 255, 0)")
    expect(highest).to_have_css("color", "rgb(29, 35, 48)")
    expect(shown.get_by_text("150 rows × 5 columns")).to_be_visible()
