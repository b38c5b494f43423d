"""Finds a Chromium, and watches a page for what must never happen."""

import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from support.programs import CHROMIUMS, PACKAGES, first_found, install_from_debian

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# The optimiser takes a third of a page's start, and a test is over before that pays.
NO_WASM_OPTIMISER = "--js-flags=--liftoff-only"
# Playwright turns off the storage that a frame has under each other site, among a list of features.
# The whole Chromium then gives such a frame none. This takes the place of that list.
STORAGE_IN_FRAMES = "--disable-features=Translate"
# What Chromium does to such a frame when it gives it none. The headless shell has no switch for it.
NO_STORAGE_IN_FRAMES = """if (window !== top) {
    const refuse = () => { throw new DOMException("Access is denied.", "SecurityError"); };
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get: refuse });
    IDBFactory.prototype.open = refuse;
    CacheStorage.prototype.open = LockManager.prototype.query = async () => refuse();
}"""
LAPTOP = {"width": 1280, "height": 900}
# Playwright scrolls when it has to try a click again, which would move a lesson to another step.
IN_PLACE = {"scroll": "none"}
# How long any wait may last. It is only ever used up by a failure, so it suits a busy machine.
PATIENCE_SECONDS = 90
# Playwright does not show a shared worker, so tests reach it through the page's own port.
NOTE_PYTHON = """if (window.SharedWorker) SharedWorker = class extends SharedWorker {
    constructor(address, options) {
        super(address, options);
        window.__python = Object.assign(this.port, { name: options.name });
        this.port.addEventListener("message", ({ data }) => (this.port.greeting ??= data.greeting));
    }
}"""

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def chromium_path():
    """None stands for the one that Playwright installed."""
    return os.environ.get("BOUNDARYLAB_CHROMIUM") or first_found(CHROMIUMS)


def install_browsers(packages=PACKAGES):
    install_from_debian(packages)
    from_playwright = [sys.executable, "-m", "playwright", "install", "chromium"]
    if not chromium_path() and subprocess.call(from_playwright):
        sys.exit("No Chromium could be installed. Install one, or name it in BOUNDARYLAB_CHROMIUM.")


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=chromium_path(), args=[*QUIET, *flags])


def another(browser, *flags):
    """A second Chromium, for a `with`, with flags that the other tests must not have."""
    args = [*QUIET, NO_WASM_OPTIMISER, *flags]
    return closing(browser.browser_type.launch(executable_path=chromium_path(), args=args))


@contextmanager
def watched_page(browser, origins, **options):
    """A page in a fresh profile. `page.faults` gathers console errors and requests to others.

    The service worker is off unless asked for, since it fetches the whole site in the background.
    """
    context = browser.new_context(**({"viewport": LAPTOP, "service_workers": "block"} | options))
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    context.add_init_script(NOTE_PYTHON)
    page = context.new_page()
    page.faults, page.origins = [], set(origins)

    def check_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and f"http://{address.netloc}" not in page.origins:
            page.faults.append(f"request to {request.url}")

    context.on("request", check_request)
    context.on("console", lambda said: said.type == "error" and page.faults.append(said.text))
    context.on("weberror", lambda error: page.faults.append(str(error.error)))
    try:
        yield page
    finally:
        context.close()


def eventually(read, is_right=bool):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_right(value := read()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert is_right(value), value
    return value
