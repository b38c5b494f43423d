"""What the playground's tests share."""

import numpy as np
from playwright.sync_api import expect

MODELS = ["logistic", "svm", "knn", "tree", "mlp"]
NASTY_NAMES = [
    "<img src=x onerror=alert(1)>",
    "$$\\frac{a}{b}$$ *x*_[1] {}",
    '=HYPERLINK("a","b")',
    '"""); import os # \' \\',
    "@é, ü",
    "'+1 more",
]


def quoted(cell):
    return '"' + cell.replace('"', '""') + '"'


def nasty_csv():
    """A table whose column names and labels would all be code somewhere, if let out."""
    header, labels = NASTY_NAMES[:3], NASTY_NAMES[2:]
    rows = [f"{i % 4 * 3 + i / 50},{i * 7 % 5 + 0.5},{quoted(labels[i % 4])}" for i in range(40)]
    return "\n".join([",".join(map(quoted, header)), *rows]).encode()


def blobs_csv(rows, seed=0):
    """Two overlapping classes."""
    random = np.random.default_rng(seed)
    y = random.integers(2, size=rows)
    X = random.normal(size=(rows, 2)) + 2 * y[:, None]
    lines = (f"{a:.5f},{b:.5f},{'AB'[k]}" for (a, b), k in zip(X.tolist(), y.tolist(), strict=True))
    return "\n".join(["width,height,kind", *lines]).encode()


def exported(driver, action):
    return driver.press(action)["effect"]["content"]


def upload(fig, name, content, shown_as=None):
    """Pick a file in a live figure, and wait until its menu names it."""
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    fig.element.locator("input[type=file]").set_input_files(file)
    expect(fig.control("dataset")).to_contain_text(shown_as or name, timeout=60_000)
