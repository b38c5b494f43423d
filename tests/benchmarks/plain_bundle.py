"""The floor's Python: every module as it is published, in source."""

import re
from functools import cache

from boundarylab.toolchain import downloads
from boundarylab.toolchain.python import bundle
from boundarylab.toolchain.tools import files_in

# What no Python reads.
NOT_FOR_PYTHON = re.compile(r"^panel/dist/|/static/|/sampledata/|\.data/|\.(h|c|a|pxd|pyx|f90)$")


@cache
def plain_archives():
    packages = {
        name: content
        for name, content in files_in(downloads.wasm_packages()).items()
        if not NOT_FOR_PYTHON.search(name)
    }
    shared = {name for name in packages if name.startswith(bundle.SHARED_WITH_CELLS)}
    base = bundle.standard_library() | {name: packages.pop(name) for name in shared}
    contents = {
        "base.bin": base | {bundle.SPARE_INDEX: b"{}"},
        "panel.bin": packages,
        "boundarylab.bin": bundle.own_files(),
    }
    return {name: bundle.packed(files) for name, files in contents.items()}
