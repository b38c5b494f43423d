"""Finds a Chromium, and watches a page for what must never happen."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
LAPTOP = {"width": 1280, "height": 900}


def chromium_path():
    """None stands for the one that Playwright installed."""
    found = (shutil.which(name) for name in NAMES)
    return os.environ.get("BOUNDARYLAB_CHROMIUM") or next(filter(None, found), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def watched_page(browser, origins, **options):
    """A page in a fresh profile. `page.faults` gathers console errors and requests to others.

    The service worker is off unless asked for, since it fetches the whole site in the background.
    """
    context = browser.new_context(**({"viewport": LAPTOP, "service_workers": "block"} | options))
    context.set_default_timeout(60_000)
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
