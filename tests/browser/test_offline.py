"""One visit is enough, and a new release takes the old one's place whole."""

import re
from base64 import b64encode
from urllib.parse import quote

import pytest
from playwright.sync_api import Error, expect

from boundarylab.site.entry_points import service_worker
from boundarylab.widgets.catalog import NAMES
from support.browsers import eventually, watched_page
from support.courses import run_cell, use_soft_margin
from support.figures import Figure, pick
from support.hosting import hosted
from support.offline import IN_CHARGE, KEPT, updated
from support.playground import blobs_csv, upload
from support.releases import FIRST_RELEASE, next_release

INSTALL = """async () => {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (worker && !["activated", "redundant"].includes(worker.state)) {
        await new Promise((resume) => (worker.onstatechange = resume));
    }
    return worker?.state ?? "redundant"; // one that fails to install may be gone already
}"""
DAMAGE = """async ([name, addresses]) => {
    const cache = await caches.open(name);
    for (const address of addresses) {
        const kept = await cache.match(address);
        const bytes = new Uint8Array(await kept.arrayBuffer());
        bytes[bytes.length >> 1] ^= 1;
        await cache.put(address, new Response(bytes, kept));
    }
}"""
KEPT_BYTES = """async (address) => {
    const kept = await caches.match(address);
    return kept ? new Uint8Array(await kept.arrayBuffer()).toBase64() : "";
}"""

STUB = b"""<link rel=icon href=data:,><title>Ours</title><!-- %s -->
<script>navigator.serviceWorker.register("service-worker.js")</script>"""


@pytest.fixture
def fresh(browser):
    """A browser that allows service workers, and a host with nothing on it yet."""
    with hosted() as host, watched_page(browser, [host.origin], service_workers="allow") as page:
        yield page, host


@pytest.fixture
def visited(fresh, site_folder):
    """A browser that has seen one page once, and nothing else."""
    page, host = fresh
    host.folder = site_folder
    page.goto(host.url)
    page.wait_for_function(IN_CHARGE)
    return page, host


def visit_small_site(page, host, files):
    """The real service worker, over one page and some files."""
    named = {"index.html": STUB % b"main"} | files
    host.pages = named | {"service-worker.js": service_worker("main", named, {})}
    page.goto(host.url)
    page.wait_for_function(IN_CHARGE)


def scripts_of(page, address):
    """Open a figure, and give the scripts and archives that it asked for."""
    asked = []

    def note(request):
        asked.append(request.url)

    page.on("request", note)
    page.goto(address)
    assert Figure(page.locator("boundary-lab")).wait().results
    page.remove_listener("request", note)
    return [url for url in asked if re.search(r"assets/.*\.(js|zip)$", url)]


def test_after_one_visit_the_site_needs_no_network(visited, site_folder):
    page, host = visited
    assert page.locator("iframe").count() == 0  # no cell's Python was started

    host.served.clear()
    page.goto(f"{host.url}embed/soft-margin.html")
    Figure(page.locator("boundary-lab")).wait()
    assert [name for name, _ in host.served if name.startswith("assets/")] == []

    host.down = True
    for file in sorted(site_folder.rglob("*.html")):
        page.goto(host.url + file.relative_to(site_folder).as_posix())
        assert f"<title>{page.title()}</title>" in file.read_text(encoding="utf-8")
        page.wait_for_function("!!customElements.get('boundary-lab')")

    page.goto(f"{host.url}teach")
    page.locator("boundary-lab").scroll_into_view_if_needed()
    use_soft_margin(Figure(page.locator("boundary-lab")))
    for name in NAMES:
        pick(page, name)
        assert Figure(page.locator("boundary-lab")).results

    page.goto(f"{host.url}lessons/margins.html")
    cell = page.locator("boundary-cell").first
    expect(cell.get_by_role("textbox")).to_be_visible()
    code = "import fractions, numpy.fft\nfractions.Fraction(6, 8)"
    cell.evaluate("(cell, code) => cell.set({code})", code)
    expect(run_cell(cell)).to_contain_text("Fraction(3, 4)")
    assert page.evaluate("[...document.fonts].some((font) => font.status === 'loaded')")
    assert page.faults == []


def test_a_new_release_replaces_the_old_without_mixing(visited, site_folder, tmp_path):
    page, host = visited
    address = f"{host.url}embed/margin.html"

    # Half uploaded: one page is still the old one, so the old copy must stay in use.
    host.folder = next_release(site_folder, tmp_path / "second", "2222")
    host.pages["teach.html"] = (site_folder / "teach.html").read_bytes()
    assert updated(page) == "redundant"
    host.down = True
    assert {"-2222-" in url for url in scripts_of(page, address)} == {False}

    host.down, host.pages = False, {}
    host.served.clear()
    page.goto(host.url + "licences.txt")
    assert updated(page) == "activated"
    assert not any(name.endswith(".wasm") for name, _ in host.served)  # it did not change
    host.down = True
    assert {"-2222-" in url for url in scripts_of(page, address)} == {True}

    host.down, host.folder = False, next_release(site_folder, tmp_path / "third", "3333")
    assert updated(page) == "activated"
    kept = page.evaluate(KEPT)
    assert len(kept) == 2  # the assets, and one release's pages
    scripts = [url for url in kept[f"boundarylab assets {host.url}"] if url.endswith(".js")]
    assert {url.split("-")[-2] for url in scripts} == {"2222", "3333"}


def test_the_offline_copy_mends_itself(visited, site_folder):
    page, host = visited
    whole = {name: set(urls) for name, urls in page.evaluate(KEPT).items()}

    def is_whole(kept):
        return {name: set(urls) for name, urls in kept.items()} == whole

    page.evaluate(
        "async () => { for (const name of await caches.keys()) await caches.delete(name) }"
    )
    page.goto(f"{host.url}work.html")
    eventually(lambda: page.evaluate(KEPT), is_whole)

    # One that a worker fetches, one that a page imports, and one that is seldom used.
    files = [next(site_folder.glob(f"assets/{name}-*")) for name in ("base", "bokeh", "digits")]
    addresses = [f"{host.url}assets/{file.name}" for file in files]
    page.evaluate(DAMAGE, [f"boundarylab assets {host.url}", addresses])
    page.evaluate("sessionStorage.clear()")  # so that the next page starts a Python of its own
    for host.down in (False, True):
        page.goto(f"{host.url}embed/playground.html?{host.down}#dataset=digits")
        assert Figure(page.locator("boundary-lab")).wait().settings["dataset"] == "digits"
        for file, address in zip(files, addresses, strict=True):
            right = b64encode(file.read_bytes()).decode()
            eventually(lambda a=address, right=right: page.evaluate(KEPT_BYTES, a) == right)
    assert page.faults == []


def test_a_release_is_not_kept_until_all_of_it_arrives_whole(fresh, site_folder):
    page, host = fresh
    host.folder, host.headers["Cache-Control"] = site_folder, "max-age=600"
    host.damaged.add("assets/base-")
    page.goto(f"{host.url}licences.txt")
    assert page.evaluate(INSTALL) == "redundant"
    assert "/base-" not in str(page.evaluate(KEPT))
    host.damaged.clear()
    assert page.evaluate(INSTALL) == "activated"


@pytest.mark.parametrize("megabytes", [15, 22])
def test_a_small_quota_is_left_for_work(fresh, site_folder, megabytes):
    page, host = fresh
    host.folder = site_folder
    quota = {"origin": host.origin, "quotaSize": megabytes * 10**6}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.goto(f"{host.url}licences.txt")
    assert page.evaluate(INSTALL) == "redundant"
    assert not any(page.evaluate(KEPT).values())
    page.goto(f"{host.url}playground.html")
    figure = Figure(page.locator("boundary-lab")).wait()
    assert page.evaluate(INSTALL) == "redundant"
    upload(figure, "large.csv", blobs_csv(60_000))
    rows = figure.results["n"]
    page.wait_for_function("history.state?.saved")
    page.reload()
    eventually(lambda: figure.wait().results["n"] == rows == 60_000)


@pytest.mark.journey
def test_an_embed_page_in_a_tab_of_its_own_works_offline(fresh, site_folder):
    page, host = fresh
    host.folder = site_folder
    page.goto(f"{host.url}embed/margin.html")
    page.wait_for_function(IN_CHARGE)
    host.down = True
    page.reload()
    assert Figure(page.locator("boundary-lab")).wait().results


def test_a_python_that_is_older_than_the_offline_copy_can_use_it(fresh, site_folder):
    page, host = fresh
    host.folder = site_folder
    page.goto(f"{host.url}playground.html")
    page.wait_for_function(IN_CHARGE)
    host.down = True
    page.goto(f"{host.url}embed/playground.html#dataset=digits")
    assert Figure(page.locator("boundary-lab")).wait().settings["dataset"] == "digits"
    assert page.faults == []


def test_a_lessons_files_are_kept_whatever_their_names(fresh):
    page, host = fresh
    names = ["Figure #1.png", "50% off?.png", "a+b, c&d=é.csv", "%20.csv"]
    host.missing.add("refused")
    visit_small_site(page, host, {name: name.encode() for name in [*names, "refused.avif"]})
    host.down = True
    read = "address => fetch(address).then((answer) => answer.text())"
    assert [page.evaluate(read, quote(name, safe="+,&=")) for name in names] == names


@pytest.mark.parametrize("answers", [["index.html"], ["index.html", "service-worker.js"]])
def test_the_service_worker_leaves_when_another_server_takes_the_port(fresh, answers):
    page, host = fresh
    visit_small_site(page, host, {})
    page.reload()
    host.down = True
    page.reload()
    assert page.title() == "Ours"

    host.down, host.pages = False, dict.fromkeys(answers, b"<title>Theirs</title>")
    page.reload()
    assert page.title() == "Theirs"
    eventually(lambda: page.evaluate("caches.keys()"), [].__eq__)
    host.down = True
    with pytest.raises(Error, match="net::ERR"):
        page.goto(host.url)


def test_the_first_releases_service_worker_gives_way(fresh, site_folder):
    page, host = fresh
    script = (FIRST_RELEASE / "service-worker.js").read_bytes()
    old_files = re.findall(r'"([\w/-]+\.\w+)"', script.decode())
    old_main = next(name for name in old_files if name.startswith("assets/main-"))
    # An asset whose name is still in use has the same content. The rest are stand-ins.
    unchanged = {f"assets/{file.name}" for file in site_folder.glob("assets/*")}
    host.folder = site_folder
    host.pages = dict.fromkeys(set(old_files) - unchanged, STUB % old_main.encode())
    host.pages["service-worker.js"] = script
    page.goto(host.url)
    page.wait_for_function(IN_CHARGE)

    host.pages = {}
    assert scripts_of(page, f"{host.url}embed/margin.html")  # still through the old worker
    assert updated(page) == "activated"
    assert len(page.evaluate(KEPT)) == 2
    host.down = True
    assert scripts_of(page, f"{host.url}embed/margin")
    assert page.faults == []
