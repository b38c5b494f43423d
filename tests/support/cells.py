"""Runs code cells, with or without a browser."""

from markdown_it import MarkdownIt

from boundarylab.cell.runner import Runner
from boundarylab.lessons.cells import Cell, element, kind_of, parse_attributes, sections_of
from boundarylab.toolchain.tools import STATIC

SCRIPT = '<script src="embed.js"></script>'
# With the packages loaded, it tries the sandbox's walls. ADDRESS stands for one on the test's host.
WALLED_IN = """import js, pandas as pd, matplotlib.pyplot as plt
from sklearn.svm import SVC
print(SVC().fit(pd.DataFrame([[0], [1]]), [3, 7]).predict([[0.9]]), js.origin)
plt.plot([1, 2])
request = js.XMLHttpRequest.new()
request.open("GET", "ADDRESS", False)
for attempt in (request.send, lambda: pd.read_csv("ADDRESS"), lambda: js.indexedDB.open("a")):
    try:
        attempt()
    except Exception:
        print("refused")
print([name for name in ("document", "localStorage", "postMessage") if hasattr(js, name)])"""
WALLS_HOLD = "[7] null\nrefused\nrefused\nrefused\n[]"


def run(code, check="", hide_wanted=False):
    """All that the run sends to the page, as (kind, text, line)."""
    sent = []
    Runner(lambda *piece: sent.append(piece)).run(code, check, hide_wanted)
    return sent


def text_of(sent, kind):
    return "".join(text for each, text, _ in sent if each == kind)


def parse_cell(source, info="cell"):
    return Cell(sections_of(source), attributes=parse_attributes(info))


def cell_html(source, info="cell"):
    return element(parse_cell(source, info))


def shipped_cells():
    """Every lesson's cells, as (its id, the fence's text), with the code that each builds on."""
    shipped = []
    for lesson in sorted((STATIC / "lessons").glob("*.md")):
        sessions = {}
        for token in MarkdownIt().parse(lesson.read_text("utf-8")):
            if token.type == "fence" and kind_of(token.info) == "cell":
                given, cell = parse_attributes(token.info), parse_cell(token.content)
                above = sessions.get(given.get("session"), "")
                text = token.content.replace("# %% solution\n", f"# %% solution\n{above}")
                shipped.append((given["id"], above + text))
                if "session" in given and "errors" not in given:
                    sessions[given["session"]] = f"{above}{cell.solution or cell.starter}\n"
    return shipped


def visit(page, address):
    """Load the page afresh, and give its first cell."""
    page.goto("about:blank")
    page.goto(address)
    return CellOnPage(page.locator("boundary-cell").first)


class CellOnPage:
    """A <boundary-cell> in a browser, used as a learner would."""

    def __init__(self, element):
        self.element, self.page = element, element.page
        self.editor, self.log = element.get_by_role("textbox"), element.get_by_role("log")
        self.wait_for("asleep", "idle")

    @property
    def code(self):
        return self.element.evaluate("async cell => (await cell.get()).settings.code")

    @property
    def status(self):
        return self.element.get_attribute("status")

    @property
    def earlier(self):
        """The code that was set aside."""
        return (
            self.element.locator("details", has_text="Your earlier code")
            .locator("pre")
            .all_text_contents()
        )

    def attach(self, name, content):
        with self.page.expect_file_chooser() as asked:
            self.press("Attach")
        asked.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def saved_by(self, label):
        """The name and the content of the file that a button hands over."""
        with self.page.expect_download() as started:
            self.press(label)
        return started.value.suggested_filename, started.value.path().read_bytes()

    def wait_for(self, *statuses):
        selector = ", ".join(f"[status={status}]" for status in statuses)
        self.element.locator(f":scope:is({selector})").wait_for()

    def press(self, name):
        self.element.get_by_role("button", name=name, exact=True).click()

    def write(self, code):
        self.editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def start(self, code=None):
        if code is not None:
            self.write(code)
        self.press("Run")

    def run(self, code=None):
        """The text of the output, once the run has ended."""
        self.start(code)
        self.wait_for("idle")
        return self.log.inner_text().strip()
