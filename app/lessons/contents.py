"""Which lessons a site has, and in what order. A teacher's `contents.txt` may say otherwise."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.folder import Folder, is_lesson, stem_of
from boundarylab.lessons.private import folded, lines_in
from boundarylab.lessons.report import Remark

LIST = "contents.txt"


class Contents(NamedTuple):
    numbered: list[str]  # by their folded names
    appendices: list[str]


USUAL = Contents(
    ["boundaries", "bending", "softmax", "clouds", "margins", "tuning", "kernels", "decisions"],
    ["solver", "glossary"],
)
COURSE = (*USUAL.numbered, *USUAL.appendices)


def read(folder: Folder, own: Sequence[str]) -> tuple[Contents, list[Remark]]:
    """`own` are the teacher's lessons. One that has the name of ours takes its place."""
    names = {folded(name): name for name in (*COURSE, *own)}
    if not (listing := folder.find(LIST)):
        others = [name for name in names if name not in COURSE]
        return Contents(others + USUAL.numbered, USUAL.appendices), []
    path, listed, mistakes = folder.path / listing, Contents([], []), []
    # A draft or a private lesson may be listed ahead of its time.
    sources = {folded(stem_of(name)) for name in folder.names if is_lesson(name)}
    part = listed.numbered
    for number, line in enumerate(map(str.strip, lines_in(path)), 1):
        name = re.sub(r"\.(md|ipynb|html)$", "", folded(line))
        if re.fullmatch("-{3,}", line):
            part = listed.appendices
        elif name in chain(*listed):
            mistakes.append(Remark(path, number, f"{line} is listed twice.", True))
        elif name in names:
            part.append(name)
        elif line and not line.startswith("#") and name not in sources:
            advice = did_you_mean(name, names.values()) or f" The site's are: {', '.join(COURSE)}."
            mistakes.append(Remark(path, number, f"There is no lesson {line}.{advice}", True))
    listed.numbered.extend(name for name in map(folded, own) if name not in chain(*listed))
    return listed, mistakes
