import os
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from boundarylab.site.builder import built_site
from support.browsers import NO_WASM_OPTIMISER, launch, watched_page
from support.figures import bare_page, mount
from support.hosting import hosted


@pytest.fixture(scope="session")
def site_folder():
    """BOUNDARYLAB_SITE names a site that is already built."""
    return Path(os.environ.get("BOUNDARYLAB_SITE") or built_site())


@pytest.fixture(scope="session")
def host(site_folder):
    with hosted(site_folder) as running:
        yield running


@pytest.fixture(scope="session")
def site(host):
    return host.url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch(playwright, NO_WASM_OPTIMISER)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, host):
    with watched_page(browser, [host.origin]) as fresh:
        yield fresh
        assert fresh.faults == []


@pytest.fixture(scope="module")
def running_tab(browser, site_folder):
    """A page with a host of its own, whose Python lasts from test to test."""
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        page.host = host
        yield page


@pytest.fixture(scope="session")
def shared_page(browser, host):
    """Python takes seconds to start, so most tests borrow this page's."""
    with watched_page(
        browser, [host.origin], permissions=["clipboard-read", "clipboard-write"]
    ) as page:
        bare_page(page, host)
        yield page


@pytest.fixture
def figure(shared_page):
    """Makes a live figure, in place of the last one."""

    shared_page.faults.clear()
    yield partial(mount, shared_page)
    shared_page.evaluate("document.querySelector('main').replaceChildren()")
    assert shared_page.faults == []
