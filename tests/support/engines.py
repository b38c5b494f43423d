"""Firefox and WebKit behind one small interface. Playwright drives only its own builds of them."""

import os
import subprocess
from contextlib import contextmanager

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from support.browsers import PATIENCE_SECONDS
from support.programs import FIREFOXES, first_found
from support.servers import free_port

WINDOW = {"width": 1280, "height": 1100}
# Marionette's own profile turns off updates, telemetry and the like. With no resolver either,
# and none of the machine's proxies, Firefox can reach nothing by name.
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Engine:
    def __init__(self, client):
        self.client = client

    def wait_for(self, expression):
        waiting = WebDriverWait(self, PATIENCE_SECONDS, poll_frequency=0.1)
        waiting.until(
            lambda _: self.evaluate(f"Promise.resolve({expression}).then(Boolean)"),
            message=expression,
        )

    def inside(self, host, selector):
        return self.evaluate(f"{host}.shadowRoot.querySelector('{selector}')")


class Firefox(Engine):
    def open(self, address):
        self.client.navigate(address)

    def evaluate(self, expression):
        """In the page's own realm, waiting for a promise."""
        return self.client.execute_script(f"return {expression}", sandbox=None)

    def picture(self, element):
        return self.client.screenshot(element, scroll=False)

    def drag(self, element, right):
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=element).pointer_down()
        mouse.pointer_move(right, 0, duration=200, origin="pointer").pointer_up().perform()


class WebKit(Engine):
    def open(self, address):
        self.client.get(address)

    def evaluate(self, expression):
        return self.client.execute_script(f"return {expression}")

    def picture(self, element):
        return element.screenshot_as_png

    def drag(self, element, right):
        webdriver.ActionChains(self.client).drag_and_drop_by_offset(element, right, 0).perform()


def installed(*names):
    program = first_found(names)
    if not program:
        stop = pytest.fail if os.environ.get("BOUNDARYLAB_REQUIRE_DATA") else pytest.skip
        stop(f"{names[0]} is not installed")
    return program


@contextmanager
def firefox(folder):
    client = Marionette(
        bin=installed(*FIREFOXES),
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=QUIET,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        client.start_session()
        client.timeout.script = PATIENCE_SECONDS
        client.set_window_rect(**WINDOW)
        yield Firefox(client)
    finally:
        client.cleanup()


@contextmanager
def webkit(folder, *, optimiser=False):
    program = installed("WebKitWebDriver")
    with virtual_screen() as display:
        homes = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CACHE", "CONFIG", "DATA")}
        # With no graphics card, compositing would be done slowly in software.
        environment = homes | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        environment["JSC_useOMGJIT"] = str(int(optimiser))  # see NO_WASM_OPTIMISER, for Chromium
        # One start in a hundred crashes, each elsewhere, as in a race with the compiler's threads.
        environment["JSC_useConcurrentJIT"] = str(int(optimiser))
        service = webdriver.WebKitGTKService(
            program, free_port(), env=os.environ | environment, log_output=str(folder / "log")
        )
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as client:
            client.set_script_timeout(PATIENCE_SECONDS)
            client.set_window_rect(**WINDOW)
            yield WebKit(client)


@contextmanager
def virtual_screen():
    """WebKitGTK has no headless mode. Xvfb picks a free display, and prints its number."""
    command = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()
