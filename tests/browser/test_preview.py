"""`serve --lessons`, as a teacher uses it: write, save, and look."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from support.authoring import write
from support.browsers import eventually, watched_page

LONG = "# The $\\sigma$ rule\n\nLede.\n\n## First\n\n" + "A paragraph.\n\n" * 80


@pytest.mark.journey
def test_the_open_page_follows_each_save(browser, tmp_path):
    folder = write(tmp_path / "mine", {"one.md": f"{LONG}::: note\n:::", "marks.csv": "private"})
    write(folder, {"two.markdown": "# Two"})
    log = tmp_path / "log"
    command = [Path(sys.executable).with_name("boundarylab"), "serve", "--lessons", "mine"]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [*command, "--port=0", "--no-browser"],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as server,
    ):
        try:
            origin = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with watched_page(browser, [origin], service_workers="allow") as page:
                use_preview(page, origin, folder)
        finally:
            server.terminate()
    assert "one.md:167: There is no file <b>tree.png" in log.read_text()
    assert "Traceback" not in log.read_text()


def use_preview(page, origin, folder):
    report = page.locator("#build-report")
    page.goto(f"{origin}/lessons/one.html#first")
    expect(report).to_contain_text("one.md:167: There is no block called 'note'")

    write(folder, {"one.md": f"{LONG}Mended.", "soon.md": "---\ndraft: true\n---\n# Soon"})
    expect(page.locator("h1 .katex")).to_be_visible()
    expect(page).to_have_title("The σ rule · Boundary Lab")
    expect(report).to_contain_text("two.markdown: warning")
    assert page.request.get(f"{origin}/lessons/marks.csv").status == 404
    assert page.request.get(f"{origin}/lessons/soon.html").ok
    assert "Access-Control-Allow-Origin" not in urlopen(f"{origin}/.preview/state").headers

    page.wait_for_load_state()
    page.evaluate("scrollTo({top: 1500, behavior: 'instant'})")
    write(folder, {"one.md": f"{LONG}![A tree](%3Cb%3Etree.png)"})
    expect(report).to_contain_text("There is no file <b>tree.png")
    expect(page.get_by_text("Mended.")).to_be_attached()

    write(folder, {"one.md": f"{LONG}Again.", "private.txt": "two.*"})
    expect(page.get_by_text("Again.")).to_be_attached()
    expect(report).not_to_be_attached()
    eventually(lambda: page.evaluate("scrollY"), lambda place: place == 1500)

    page.evaluate("navigator.serviceWorker.register('/service-worker.js').then(() => null)")
    count = "navigator.serviceWorker.getRegistrations().then((all) => all.length)"
    eventually(lambda: page.evaluate(count), lambda workers: workers == 0)
    assert [fault for fault in page.faults if "404" not in fault] == []
