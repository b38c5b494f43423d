"""What the playground's tests share."""

import numpy as np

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
