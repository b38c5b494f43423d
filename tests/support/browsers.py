"""Finds a Chromium, and watches a page for what must never happen."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
LAPTOP = {"width": 1280, "height": 900}


def chromium_path():
    """None stands for the one that Playwright installed."""
    found = (shutil.which(name) for name in NAMES)
    return os.environ.get("BOUNDARYLAB_CHROMIUM") or next(filter(None, found), None)


def install_chromium():
    if chromium_path():
        return
    if subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]) == 0:
        return
    if not install_from_debian("chromium"):
        sys.exit("No Chromium could be installed. Install one, or name it in BOUNDARYLAB_CHROMIUM.")


def install_from_debian(package):
    """Only as root, so that a test run never asks for a password."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    subprocess.call(["apt-get", "update", "-qq"])
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.call(["apt-get", "install", "-y", "-qq", package], env=environment) == 0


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
