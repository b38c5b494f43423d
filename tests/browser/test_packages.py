"""The scientific packages in a cell. Most tests import joblib, whose archive is small."""

import re

import pytest
from playwright.sync_api import expect

from support.browsers import eventually, watched_page
from support.cells import WALLED_IN, WALLS_HOLD, CellOnPage, visit
from support.hosting import hosted
from support.offline import IN_CHARGE, KEPT, updated
from support.releases import next_release

FIT = """print("once")
from sklearn import datasets, inspection, svm
X, y = datasets.load_iris(return_X_y=True, as_frame=True)
model = svm.SVC().fit(X := X.iloc[:, 2:], y)
inspection.DecisionBoundaryDisplay.from_estimator(model, X, grid_resolution=20)
print(type(X).__name__, model.score(X, y).__round__(2))"""
SMALL = "print('ran')\nimport joblib\njoblib.__name__"


def fetched(host):
    return sorted(re.findall(r"package-([a-z]+)-", str(host.served)))


def kept(page):
    return sorted(re.findall(r"package-([a-z]+)-", str(page.evaluate(KEPT))))


@pytest.fixture
def own(browser, site_folder):
    """A cell on a host of its own, once the offline copy is made."""
    with (
        hosted(site_folder) as host,
        watched_page(browser, [host.origin], service_workers="allow") as page,
    ):
        cell = visit(page, f"{host.url}embed/cell.html")
        page.wait_for_function(IN_CHARGE)
        yield cell, host


@pytest.mark.journey
def test_an_import_fetches_the_real_libraries_and_the_code_runs_once(own):
    cell, host = own
    assert cell.run("# import sklearn\n'pandas'") == "'pandas'"
    assert fetched(host) == []

    host.gated = "package-matplotlib"
    host.gate.clear()
    cell.start(FIT)
    loading = r"Loading scikit-learn, pandas, Matplotlib and SciPy… [1-9][\d.]+ of 3\d\.\d MB"
    expect(cell.element.get_by_role("status").first).to_have_text(re.compile(loading))
    assert 0 < cell.element.get_by_role("progressbar").evaluate("bar => bar.value") < 1
    assert cell.log.inner_text() == ""
    host.gate.set()
    expect(cell.element).to_have_attribute("status", "idle")
    assert cell.log.inner_text().split() == ["once", "DataFrame", "0.95"]
    expect(cell.log.get_by_role("img", name="petal width")).to_be_visible()
    assert fetched(host) == ["matplotlib", "pandas", "scipy", "sklearn", "support"]

    assert cell.page.faults == []
    assert cell.run(WALLED_IN.replace("ADDRESS", f"{host.url}leak")).startswith(WALLS_HOLD)
    assert "leak" not in dict(host.served)
    assert cell.run("import numpy\nnumpy.ones(2**25).sum().item()") == "33554432.0"  # 268 MB
    assert "MemoryError" in cell.run("import numpy\nnumpy.ones(2**26)")
    eventually(lambda: kept(cell.page), fetched(host).__eq__)
    host.down = True
    cell = visit(cell.page, f"{host.url}embed/cell.html")
    assert cell.run("from scipy.special import comb\nint(comb(5, 2))") == "10"


def test_run_works_after_a_download_that_was_stopped_refused_or_damaged(browser, site_folder):
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        host.headers["Cache-Control"], host.gated = "max-age=600", "package-"
        cell = visit(page, f"{host.url}embed/cell.html")
        host.gate.clear()
        with page.expect_request(re.compile("package-")):
            cell.start(SMALL)
        with page.expect_event("requestfailed"):
            cell.press("Stop")
        assert (cell.status, cell.log.inner_text()) == ("idle", "Stopped.")
        assert cell.run("6 * 7") == "42"
        host.gate.set()
        for faulty, cause in ((host.missing, "answered 404"), (host.damaged, "arrived damaged")):
            faulty.add("package-")
            assert re.fullmatch(f"The file .*{cause}.*\nThe code has not run.*", cell.run(SMALL))
            faulty.clear()
        assert cell.run().split() == ["ran", "'joblib'"]


def test_they_outlast_a_release_and_give_way_to_the_offline_copy(own, site_folder, tmp_path):
    cell, host = own
    page, tools = cell.page, cell.page.context.new_cdp_session(cell.page)

    def leave_room(megabytes):
        used = tools.send("Storage.getUsageAndQuota", {"origin": host.origin})["usage"]
        quota = {"origin": host.origin, "quotaSize": used + megabytes * 10**6}
        tools.send("Storage.overrideQuotaForOrigin", quota)

    def all_but_packages():
        return {
            url
            for urls in page.evaluate(KEPT).values()
            for url in urls
            if "/assets/" in url and "package-" not in url
        }

    # SciPy's 12 MB would fit, but not with the 5 MB that are left for work.
    whole = all_but_packages()
    leave_room(15)
    assert cell.run("import scipy\nscipy.__name__") == "'scipy'"
    eventually(lambda: kept(page), ["support"].__eq__)
    assert all_but_packages() == whole

    leave_room(500)
    host.served.clear()
    for mark in ("2222", "3333"):
        host.folder = next_release(site_folder, tmp_path / mark, mark)
        assert updated(page) == "activated"
    host.down = True
    assert visit(page, f"{host.url}embed/cell.html").run(SMALL).split() == ["ran", "'joblib'"]
    assert fetched(host) == []


def test_a_sandboxed_frame_of_another_origin_gets_them(page, host, site_folder):
    with hosted(site_folder, cors=True) as other:
        page.origins.add(other.origin)
        frame = f'<iframe sandbox="allow-scripts" height=500 src="{other.url}embed/cell.html">'
        page.goto(host.page(frame))
        cell = CellOnPage(page.frame_locator("iframe").locator("boundary-cell"))
        assert cell.run(SMALL).split() == ["ran", "'joblib'"]
