"""A lesson, its cell and two frames in Firefox, driven by Mozilla's own Marionette client."""

import os
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from support.hosting import hosted
from support.servers import free_port

# Marionette's own profile turns off updates, telemetry and the like. With no resolver either,
# and none of the machine's proxies, Firefox can reach nothing by name.
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
FIGURE = """document.querySelector('boundary-lab[widget="soft-margin"]')"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        stop = pytest.fail if os.environ.get("BOUNDARYLAB_REQUIRE_DATA") else pytest.skip
        stop("Firefox is not installed")
    folder = tmp_path_factory.mktemp("firefox")
    client = Marionette(
        bin=program,
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=QUIET,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        client.start_session()
        client.timeout.script = 90
        client.set_window_rect(width=1280, height=1100)
        yield client
    finally:
        client.cleanup()


def evaluate(firefox, expression):
    """In the page's own realm, waiting for a promise."""
    return firefox.execute_script(f"return {expression}", sandbox=None)


def wait_for(firefox, expression):
    Wait(firefox, timeout=90).until(
        lambda _: evaluate(firefox, f"!!({expression})"), message=expression
    )


def inside(firefox, host, selector):
    return evaluate(firefox, f"{host}.shadowRoot.querySelector('{selector}')")


def test_a_lesson_and_its_cell(firefox, site):
    firefox.navigate(f"{site}lessons/margins.html")
    wait_for(firefox, "customElements.get('boundary-lab')")
    # `get` rejects if a figure fails.
    every = "Promise.all([...document.querySelectorAll('boundary-lab')].map((one) => one.get()))"
    assert all(state["results"] for state in evaluate(firefox, every))

    evaluate(firefox, f"{FIGURE}.scrollIntoView()")
    evaluate(firefox, f"{FIGURE}.set({{C: 100, points: [[-2, 0, 0], [0, 0, 0], [2, 0, 1]]}})")
    assert evaluate(firefox, f"{FIGURE}.get()")["results"]["margin_width"] == pytest.approx(2)
    canvas = f"""{FIGURE}.shadowRoot.querySelector(".canvas > div")"""
    picture = firefox.screenshot(evaluate(firefox, canvas), scroll=False)

    # The second point is in the middle of the plot.
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=inside(firefox, FIGURE, "[data-plot]")).pointer_down()
    mouse.pointer_move(-60, 0, duration=200, origin="pointer").pointer_up().perform()
    dragged = evaluate(firefox, f"{FIGURE}.get()")
    x = dragged["settings"]["points"][1][0]
    assert x < -0.1
    assert dragged["results"]["margin_width"] == pytest.approx(2 - x, abs=0.01)
    assert firefox.screenshot(evaluate(firefox, canvas), scroll=False) != picture

    inside(firefox, FIGURE, "#C").send_keys("\ue011")  # Home
    assert evaluate(firefox, f"{FIGURE}.get()")["settings"]["C"] < 1

    cell = "document.querySelector('boundary-cell')"
    code = "from boundarylab import SVC\\nprint(SVC().fit([[0], [1]], [3, 7]).predict([[0.9]]))"
    evaluate(firefox, f"{cell}.set({{code: '{code}'}})")
    inside(firefox, cell, ".run").click()
    wait_for(firefox, f"{cell}.getAttribute('status') === 'idle'")
    assert evaluate(firefox, f"{cell}.get()")["results"]["output"].startswith("[7]")


def test_an_element_and_a_frame_on_another_origin(firefox, site_folder):
    with hosted(site_folder, cors=True) as lab, hosted() as course:
        firefox.navigate(
            course.page(
                f'<script src="{lab.url}embed.js"></script>'
                f'<iframe src="{lab.url}embed/soft-margin.html#C=3" width="900"></iframe>'
                """<boundary-lab widget="soft-margin" settings='{"C": 3}'></boundary-lab>"""
            )
        )
        wait_for(firefox, "customElements.get('boundary-lab')")
        in_frame = evaluate(firefox, "BoundaryLab.connect(document.querySelector('iframe')).get()")
        assert in_frame["settings"]["C"] == 3
        assert in_frame == evaluate(firefox, f"{FIGURE}.get()")
        assert firefox.find_element(By.TAG_NAME, "iframe").rect["height"] > 400
