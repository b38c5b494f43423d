"""Runs inside Pyodide: uses the scientific packages, and writes the bytecode of what that imports.

They are mounted where a browser has them. pandas and Matplotlib find the line that a warning is
about by comparing the paths in their bytecode with their own folder.
"""

import marshal
import os
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

ROOTS = ("/lib/python3.14/site-packages/", "/lib/python314.zip/")
USE = """
import io, sklearn, seaborn, scipy.io, scipy.stats, matplotlib.pyplot as plt, pandas as pd
from sklearn import *
sklearn.utils.all_estimators()
frame = pd.read_csv(io.StringIO(datasets.load_iris(as_frame=True).frame.to_csv()))
repr(frame.groupby("target").describe()), frame.to_html(), repr(svm.SVC())
frame.plot(title="$x^2$")
plt.savefig(io.BytesIO(), format="png")
plt.savefig(io.BytesIO(), format="svg")
"""


def write_bytecode(name: str, module: Any) -> None:
    path = getattr(module, "__file__", None) or ""
    # Some modules are listed under a second name, and some are frozen into Python.
    if path.endswith(".py") and module.__spec__.name == name and module.__spec__.has_location:
        (root,) = (root for root in ROOTS if path.startswith(root))
        target = Path("/out", f"{path.removeprefix(root)}c")
        target.parent.mkdir(parents=True, exist_ok=True)
        code = module.__spec__.loader.get_code(name)
        target.write_bytes(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


if __name__ == "__main__":
    os.environ["MPLBACKEND"] = "agg"
    # So that nothing is compiled twice.
    sys.dont_write_bytecode, sys.pycache_prefix = False, "/tmp/bytecode"
    import_module("numpy")
    in_base = set(sys.modules)
    exec(USE, {})
    for name in sorted(sys.modules.keys() - in_base):
        write_bytecode(name, sys.modules[name])
