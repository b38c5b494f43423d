"""A cell among its surroundings: downloads, storage, links, and what its code cannot reach."""

from functools import partial

import pytest
from playwright.sync_api import expect

from boundarylab.cell.link import fragment_for
from support.browsers import eventually, watched_page
from support.cells import SCRIPT, CellOnPage, cell_html, visit
from support.hosting import hosted
from support.storage import stored

VERSION_1 = "v=1&code=eNorKMrMK9FQOrdP4VHnUgUDhQ_zZzYpaXKZKWgpmAMArEgKeg"
VERSION_1_CODE = 'print("ξ ≥ 0 🙂")\n6 * 7'
# The function through which the runner speaks to the page.
SEND = "import sys\nsend = sys.stdout._output._send\n"


def test_a_cell_reads_well_before_any_script(browser, host):
    with watched_page(browser, [host.origin], java_script_enabled=False) as page:
        page.goto(host.page(cell_html("if a < b:\n    c\n# %% solution\nsecret")))
        assert page.locator("boundary-cell").inner_text() == "if a < b:\n    c"


def test_on_an_iphone_the_text_is_too_large_to_zoom_and_storage_is_called_temporary(browser, host):
    phone = {"viewport": {"width": 320, "height": 600}, "has_touch": True, "is_mobile": True}
    with watched_page(browser, [host.origin], **phone) as page:
        page.add_init_script(
            "Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})"
        )
        cell = visit(page, f"{host.url}embed/cell.html")
        expect(cell.editor).to_have_css("font-size", "16px")
        expect(cell.element.get_by_text("may forget")).to_be_hidden()
        cell.write("mine = 1")
        expect(cell.element.get_by_text("may forget your work after seven days")).to_be_visible()
        assert cell.saved_by("Save as a file") == ("cell.py", b"mine = 1")
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_python_sleeps_then_downloads_nothing_that_a_widget_did(page, host):
    html = '<boundary-lab widget="softmax"></boundary-lab><boundary-cell>6 * 7</boundary-cell>'
    host.served.clear()
    cell = visit(page, host.page(SCRIPT + html))
    page.locator("boundary-lab[status=live]").wait_for()
    assert (cell.status, len(page.frames)) == ("asleep", 1)
    expect(cell.element).to_contain_text("Python sleeps until the first Run")
    host.served.clear()
    assert cell.run() == "42"
    fetched = sorted(name.rpartition("-")[0] for name, _ in host.served)
    assert fetched == ["assets/app-cell", "assets/cell-worker", "assets/rest"]


def test_a_cell_takes_the_files_of_a_widget_that_is_still_starting(browser, site_folder):
    shared = [
        f"assets/{file.name}"
        for pattern in ("python-*.wasm", "base-*.bin", "boundarylab-*.bin")
        for file in site_folder.glob(f"assets/{pattern}")
    ]
    html = '<boundary-lab widget="softmax"></boundary-lab><boundary-cell>6 * 7</boundary-cell>'
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        host.headers["Cache-Control"] = "no-store"  # so that the browser's own cache cannot help
        host.gated = "assets/param-"
        host.gate.clear()
        cell = visit(page, host.page(SCRIPT + html))
        for name in shared:
            eventually(partial(page.evaluate, "async url => !!(await caches.match(url))", name))
        assert cell.run() == "42"
        assert page.locator("boundary-lab").get_attribute("status") == "waking"
        fetched = [name for name, _ in host.served]
        assert [fetched.count(name) for name in shared] == [1, 1, 1]


def test_a_start_that_fails_or_is_stopped_can_be_tried_again(page, host, site, monkeypatch):
    cell = visit(page, f"{site}embed/cell.html")
    with monkeypatch.context() as patch:
        patch.setattr(host, "missing", {"rest-"})
        assert "Python could not start" in cell.run("6 * 7")
    assert all("404" in fault for fault in page.faults)
    cell.start()
    cell.press("Stop")
    assert (cell.status, cell.log.inner_text()) == ("idle", "Stopped.")
    assert cell.run() == "42"
    page.faults[:] = [fault for fault in page.faults if "404" not in fault]


def test_edits_survive_a_reload_cell_by_cell_until_reset(page, host):
    address = host.page(SCRIPT + "<boundary-cell>\n  if a:\n    b\n</boundary-cell>" * 2)
    visit(page, address)
    second = CellOnPage(page.locator("boundary-cell").last)
    second.write("mine")
    assert (visit(page, address).code, second.code) == ("if a:\n  b", "mine")
    second.press("Reset")
    assert (visit(page, address).code, second.code) == ("if a:\n  b",) * 2
    assert "mine" not in str(stored(page))


def test_a_cell_works_in_a_sandboxed_frame_of_another_origin(page, host, site_folder):
    with hosted(site_folder, cors=True) as other:
        page.origins.add(other.origin)
        frame = f'<iframe sandbox="allow-scripts" height=500 src="{other.url}embed/cell.html">'
        page.goto(host.page(frame))
        cell = CellOnPage(page.frame_locator("iframe").locator("boundary-cell"))
        cell.write("6 * 7")
        expect(cell.element).to_contain_text("gives the page no storage")
        assert cell.run() == "42"


def test_a_link_shows_its_code_runs_nothing_and_spares_saved_edits(page, site):
    address = f"{site}embed/cell.html"
    cell = visit(page, address)
    starter = cell.code
    cell.write("mine")
    page.goto(f"{address}#{VERSION_1}")  # Only the fragment changes.
    expect(cell.element.get_by_role("alert")).to_contain_text("came from a link")
    assert (cell.code, cell.status, len(page.frames)) == (VERSION_1_CODE, "asleep", 1)
    cell.write("theirs")
    assert visit(page, f"{address}#{VERSION_1}").code == "theirs"
    expect(cell.element.get_by_role("alert")).to_contain_text("with edits")
    cell.press("Show the link's code")
    assert visit(page, f"{address}#{VERSION_1}").code == VERSION_1_CODE
    assert cell.earlier == ["theirs"]
    assert visit(page, f"{address}#{fragment_for(starter)}").code == starter
    cell.press("Reset")
    assert visit(page, address).code == "mine"


@pytest.mark.journey
def test_share_makes_a_link_that_opens_the_same_code(page, site):
    cell = visit(page, f"{site}embed/cell.html")
    cell.write(VERSION_1_CODE)
    cell.press("Share")
    link = cell.element.get_by_role("link").get_attribute("href")
    cell.press("Reset")
    assert visit(page, link).code == VERSION_1_CODE


def test_a_damaged_link_says_so(page, site):
    for fragment, words in {
        VERSION_1[:-3]: "damaged",
        VERSION_1[:6]: "damaged",
        VERSION_1.replace("QOrd", "QOre"): "damaged",
        VERSION_1 + "!": "damaged",
        VERSION_1.replace("v=1", "v=3"): "newer version",
        fragment_for("#" * 10**7): "more than 1 MB",
    }.items():
        cell = visit(page, f"{site}embed/cell.html#{fragment}")
        expect(cell.element.get_by_role("alert")).to_contain_text(words)
        assert "make_dataset" in cell.code


@pytest.fixture(scope="module")
def linked(browser, host):
    """A cell opened from a link. The browser logs each refusal, so faults are expected."""
    with watched_page(browser, [host.origin]) as page:
        page.context.add_cookies([{"name": "session", "value": "secret", "url": host.origin}])
        yield visit(page, f"{host.url}embed/cell.html#{VERSION_1}")


def test_linked_code_runs_when_asked(linked):
    assert linked.run().split() == ["ξ", "≥", "0", "🙂", "42"]


@pytest.mark.parametrize(
    ("script", "answer"),
    [
        ("origin", "'null'"),
        ("typeof document + typeof parent + typeof localStorage", f"'{'undefined' * 3}'"),
        ("typeof cookieStore + typeof Worker + typeof postMessage", f"'{'undefined' * 3}'"),
        ("indexedDB.open('a')", "SecurityError"),
        ("caches.keys()", "Error"),
    ],
)
def test_code_has_no_page_and_no_storage(linked, script, answer):
    last_line = linked.run(f"import js\njs.eval({script!r})").splitlines()[-1]
    assert answer in last_line


@pytest.mark.journey
def test_code_cannot_send_a_request_to_the_site(linked, host):
    probe = host.page("", "probe.html")
    script = f"""
        fetch("{probe}", {{mode: "no-cors", credentials: "include"}}).catch(() => {{}});
        import("{probe}").catch(() => {{}});
        const request = new XMLHttpRequest();
        request.open("GET", "{probe}", false);
        request.withCredentials = true;
        request.send();"""
    assert linked.run("1") == "1"  # Python's own files have come by now.
    host.served.clear()
    assert "NetworkError" in linked.run(f"import js\njs.eval({script!r})")
    assert linked.run("import time; time.sleep(0.3); 1") == "1"
    linked.page.evaluate("probe => fetch(probe)", probe)  # The page's own request does arrive.
    assert [name for name, _ in host.served] == ["probe.html"]


def test_printed_and_forged_markup_is_never_live(linked, host):
    probe = host.page("", "probe.html")
    markup = f"""<img src="{probe}" onerror="window.reached = 1"><script>reached = 1</script>
        <style>* {{display: none}}</style><a href="{probe}">a</a><form><input name=localName></form>
        <div class="notice" id="keys" style="position:fixed;fill:url({probe})"
        onclick="0">kept</div>
        <svg onload="reached = 1"><image href="{probe}"/><path fill="url({probe})"/>
        <foreignObject><iframe src="{probe}"></iframe></foreignObject></svg>"""
    assert linked.run("1") == "1"  # Python's own files have come by now.
    host.served.clear()
    linked.run(f"{SEND}print({markup!r})\nsend('plot', {markup!r}, 0)")
    assert linked.log.locator(".printed").text_content() == markup + "\n"
    rebuilt = "".join(linked.log.locator(".picture").inner_html().split())
    assert rebuilt == "<img><div>kept</div><svg><image></image><path></path></svg>"
    assert linked.page.evaluate("window.reached") is None
    assert host.served == []


def test_code_that_gets_round_the_cap_is_ended(linked):
    text = linked.run(f"{SEND}while True: send('stdout', 'x' * 1000, 0)")
    assert "its Python was ended" in text
    assert text.count("xxxxx") <= 22_000
    assert linked.run("6 * 7") == "42"
