"""Handles a live <boundary-lab> as a reader would."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from boundarylab.figure.page.player import final_view
from support.drive import kind_named


def bare_page(page, host):
    """Open a course page that has embed.js and no figure yet."""
    page.goto(host.page('<script src="embed.js"></script><main></main>', "bare.html"))
    page.wait_for_function("!!customElements.get('boundary-lab')")


def mount(page, name, /, **settings):
    """Put a live figure on a `bare_page`, in place of the last one."""
    page.evaluate(
        """([name, settings]) => {
            const element = document.createElement("boundary-lab");
            element.setAttribute("widget", name);
            element.setAttribute("settings", JSON.stringify(settings));
            document.querySelector("main").replaceChildren(element);
            return element.get();
        }""",
        [name, settings],
    )
    return Figure(page.locator("boundary-lab"))


def pick(teach, name):
    """Choose a figure in the gallery of the teachers' page."""
    teach.locator(f'#gallery [value="{name}"]').check()


def census(page):
    """What the shared worker of a page or a frame holds."""
    return call_worker(page, "census")


def call_worker(page, method):
    return page.evaluate(
        """(method) => new Promise((resolve) => {
            const call = Math.random();
            __python.addEventListener("message", ({ data }) => {
                if (data.call === call) resolve(data.result);
            });
            __python.postMessage({ method, call });
        })""",
        method,
    )


def colors(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), dtype=float)


class Figure:
    def __init__(self, element):
        self.element, self.page = element, element.page

    def wait(self, status="live"):
        expect(self.element).to_have_attribute("status", status)
        return self

    def evaluate(self, function, argument=None):
        """A page may finish loading before its element has any methods."""
        return self.element.evaluate(
            f"""async (element, argument) => {{
                await customElements.whenDefined("boundary-lab");
                return ({function})(element, argument);
            }}""",
            argument,
        )

    def get(self):
        return self.evaluate("element => element.get()")

    @property
    def results(self):
        return self.get()["results"]

    @property
    def settings(self):
        return self.get()["settings"]

    @property
    def notice(self):
        return self.element.locator(".banner:not([hidden]) > span").first

    def set(self, **settings):
        self.evaluate("(element, settings) => element.set(settings)", settings)

    def control(self, name):
        """Its group is unfolded first."""
        control = self.element.locator(f'[data-control="{name}"]').first
        folded = self.element.locator(f'details:not([open]):has([data-control="{name}"]) > summary')
        if folded.count():
            folded.first.click()
        return control

    def slide(self, name, fraction):
        slider = self.control(name).locator("input")
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        self._stroke(
            *[
                (box["x"] + 8 + (box["width"] - 16) * at, box["y"] + box["height"] / 2)
                for at in (0.5, fraction)
            ]
        )

    def choose(self, name, label):
        menu = self.control(name).locator("select")
        if menu.count():
            menu.select_option(label=label)
        else:
            self.control(name).get_by_label(label, exact=True).check()

    def toggle(self, name):
        self.control(name).locator("input").click()

    def type(self, name, value):
        box = self.control(name).locator("input")
        box.fill(str(value))
        box.press("Enter")

    def press(self, label, **how):
        button = self.element.get_by_role(
            "button", name=label, exact=True, include_hidden=True
        ).first
        if button.is_hidden():
            self.control(button.get_attribute("data-control"))
        button.click(**how)

    def place(self, handle, item=0, plot=0):
        scene = self.scene(plot)
        group = next(group for group in scene.handles if group.name == handle)
        return scene.box.from_unit(group.xy[item])[0]

    def on_screen(self, *places, plot=0):
        """Where points in data units are, in the page's pixels."""
        fractions = self.scene(plot).box.to_unit(places)
        self.plot(plot).scroll_into_view_if_needed()
        box = self.plot(plot).bounding_box()
        return [
            (box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"])
            for u, v in fractions.tolist()
        ]

    def drag(self, handle, item, to, plot=0):
        self.sweep(self.place(handle, item, plot), to, plot)

    def sweep(self, start, end, plot=0):
        self._stroke(*self.on_screen(start, end, plot=plot))

    def tap(self, at, plot=0):
        self.page.mouse.click(*self.on_screen(at, plot=plot)[0])

    def plot(self, index=0):
        return self.element.locator(f'[data-plot="{index}"]')

    def pixels(self, plot=0, *, settle=True):
        """What Bokeh has painted on a plot's two canvases."""
        if settle:
            self.get()
        canvases = self.plot(plot).locator("canvas")
        return canvases.evaluate_all("all => all.map((canvas) => canvas.toDataURL()).join()")

    def _stroke(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()

    def scene(self, plot=0):
        """A twin of the figure, run here, knows where its handles are."""
        return final_view(kind_named(self.element.get_attribute("widget"))(**self.settings)).plots[
            plot
        ]
