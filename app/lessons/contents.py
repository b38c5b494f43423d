"""Which lessons a site has, and in what order. A teacher's `contents.txt` may say otherwise."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from charset_normalizer import from_bytes

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.folder import Folder, is_lesson
from boundarylab.lessons.private import folded
from boundarylab.lessons.report import Remark

LIST = "contents.txt"


class Contents(NamedTuple):
    numbered: list[str]
    appendices: list[str]


USUAL = Contents(
    ["boundaries", "bending", "softmax", "clouds", "margins", "tuning", "kernels", "decisions"],
    ["solver", "glossary"],
)
COURSE = (*USUAL.numbered, *USUAL.appendices)


def read(folder: Folder, own: Sequence[str]) -> tuple[Contents, list[Remark]]:
    """`own` are the teacher's lessons. One that has the name of ours takes its place."""
    names = {folded(name): name for name in (*COURSE, *own)}
    listing = folder.find(LIST)
    listed, mistakes = _listed(folder, listing, names) if listing else (USUAL, [])
    numbered, appendices = ([names[folded(name)] for name in part] for part in listed)
    others = [name for name in own if name not in (*numbered, *appendices)]
    return Contents(numbered + others if listing else others + numbered, appendices), mistakes


def _listed(folder: Folder, listing: str, names: dict[str, str]) -> tuple[Contents, list[Remark]]:
    path, listed, mistakes = folder.path / listing, Contents([], []), []
    try:
        lines = str(from_bytes(path.read_bytes()).best()).splitlines()
    except OSError as error:
        return USUAL, [Remark(path, 0, f"It cannot be read: {error.strerror}.", True)]
    # A draft or a private lesson may be listed ahead of its time.
    sources = {folded(name.rpartition(".")[0]) for name in folder.names if is_lesson(name)}
    part = listed.numbered
    for number, line in enumerate(map(str.strip, lines), 1):
        name = re.sub(r"\.(md|ipynb|html)$", "", folded(line))
        if re.fullmatch("-{3,}", line):
            part = listed.appendices
        elif name in (*listed.numbered, *listed.appendices):
            mistakes.append(Remark(path, number, f"{line} is listed twice.", True))
        elif name in names:
            part.append(name)
        elif line and not line.startswith("#") and name not in sources:
            advice = did_you_mean(name, names.values()) or f" The site's are: {', '.join(COURSE)}."
            mistakes.append(Remark(path, number, f"There is no lesson {line}.{advice}", True))
    return listed, mistakes
