"""The parser's rules for `:::` blocks, for lines such as `@step`, and for cells in HTML.

Each finds the lesson's report in `state.env`.
"""

import re

from markdown_it.rules_block import StateBlock

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.report import Report

CUE = "cue"  # the type of the token of a line such as `@step`
STAGING = ("step", "task", "answer", "working", "if")
ASKING = ("choice", "number", "sentence")
_KINDS = ("figure", "question", "try")
_CUES = {"figure": STAGING, "question": ASKING}
_HOMES = {name: kind for kind, names in _CUES.items() for name in names}
_EDGE = re.compile(r"(:{3,}|::(?= *(?:figure|question|try)\b|$))\s*(\S*)\s*(.*)", re.IGNORECASE)
_FENCE = re.compile(r"(`{3,})[^`]*|(~{3,}).*")
_CUE_LINE = re.compile(r"@( ?)(\w+)(\S*)\s*(.*)")


def text_of(state: StateBlock, line: int) -> str:
    """Nothing, if the line is indented as code."""
    if state.is_code_block(line):
        return ""
    return state.src[state.bMarks[line] : state.eMarks[line]].strip()


def container(state: StateBlock, line: int, limit: int, only_asking: bool) -> bool:
    """A `:::` block. The first token inside it has the words that follow its kind."""
    edge = _EDGE.fullmatch(text_of(state, line))
    if not edge or only_asking:
        return bool(edge)
    report: Report = state.env["report"]
    colons, typed, words = edge.groups()
    if len(colons) < 3:
        report.mistake(line, "A block begins and ends with three colons, and this line has two.")
    if not typed:
        if len(colons) >= 3:
            report.mistake(line, "This ::: ends nothing. A block begins as in ::: try.")
        state.line = line + 1
        return True
    kind = typed.lower().removesuffix(":")
    if kind not in _KINDS:
        advice = "Use ::: figure, ::: question or ::: try."
        report.mistake(line, f"There is no block called {typed!r}. {advice}")
        kind = "unknown"
    end, is_closed = _end(state, line, limit, max(len(colons), 3))

    state.push(f"{kind}_open", "div", 1).map = [line, end]
    title = state.push("inline", "", 0)
    title.content, title.map, title.children = words, [line, line + 1], []
    outer, first = (state.parentType, state.lineMax), len(state.tokens)
    state.parentType, state.lineMax = "container", end
    state.env.setdefault("within", []).append(kind)
    state.md.block.tokenize(state, line + 1, end)
    state.env["within"].pop()
    state.parentType, state.lineMax = outer
    if not is_closed:
        blocks = [t for t in state.tokens[first:] if t.level == state.level and t.nesting >= 0]
        since_cue = next((n for n, t in enumerate(reversed(blocks)) if t.type == CUE), len(blocks))
        has_section = any(block.tag == "h2" for block in blocks)
        # With one paragraph left before the end, there is no doubt where it was to stop.
        is_doubtful = end < limit or since_cue > 1 or has_section
        is_doubtful |= any(token.content.endswith(":::") for token in state.tokens[first - 1 :])
        advice = f"This ::: {typed} does not end. Put ::: on a line of its own after it."
        report.add(line, advice, is_mistake=is_doubtful)
    state.push(f"{kind}_close", "div", -1)
    state.line = end + is_closed
    return True


def _end(state: StateBlock, start: int, limit: int, colons: int) -> tuple[int, bool]:
    """The line at which a block stops, and whether that line closes it."""
    inner: list[tuple[int, int]] = []  # the line and the colons of each block that is open in it
    first_inner, line = 0, start + 1
    while line < limit and (state.isEmpty(line) or state.sCount[line] >= state.blkIndent):
        edge = _EDGE.fullmatch(text_of(state, line))
        if edge and edge[2]:
            inner.append((line, max(len(edge[1]), 3)))
            first_inner = first_inner or line
        elif edge and len(edge[1]) >= 3:
            if len(edge[1]) >= colons and all(own < colons for _, own in inner):
                return line, True
            del inner[-1:]
        line = _after_fence(state, line, limit)
    return first_inner or line, False


def _after_fence(state: StateBlock, line: int, limit: int) -> int:
    """The next line that is not in a code fence which begins here."""
    if fence := _FENCE.fullmatch(text_of(state, line)):
        marks = fence[1] or fence[2]
        for later in range(line + 1, limit):
            if (text := text_of(state, later)).startswith(marks):
                # If another fence begins first, this one was left open, and is reported as such.
                return line + 1 if text.strip(marks[0]) else later + 1
    return line + 1


def cue(state: StateBlock, line: int, _: int, only_asking: bool) -> bool:
    """A line such as `@step C=10`. In prose, `@someone` is ordinary text."""
    found = _CUE_LINE.fullmatch(text_of(state, line))
    if not found:
        return False
    gap, typed, stuck, options = found.groups()
    kind, name = (state.env.get("within") or [""])[-1], typed.lower()
    own, is_plain = _CUES.get(kind, ()), not gap and not stuck
    is_meant = (name in _HOMES or did_you_mean(name, own)) and stuck in ("", ":", ",", ".")
    if not is_meant and not (kind == "figure" and is_plain):
        return False
    if only_asking:
        return True
    report: Report = state.env["report"]
    if name not in _HOMES:
        report.mistake(line, f"There is no @{typed}. Use @{', @'.join(own[:-1])} or @{own[-1]}.")
    elif name not in own and kind != "unknown":
        advice = f"@{name} belongs directly inside a ::: {_HOMES[name]} block."
        report.mistake(line, f"{advice} To print it as it is, write \\@{name}.")
    elif not is_plain:
        report.mistake(line, f"Write @{name} as one word, with only a space after it.")
    if name in own or kind == "figure":
        token = state.push(CUE, "", 0)
        token.markup, token.info = name if name in own else "step", options
        token.map = [line, line + 1]
    state.line = line + 1
    return True


def html_cell(state: StateBlock, line: int, limit: int, only_asking: bool) -> bool:
    """A <boundary-cell> is HTML to its end tag. Markdown would take its code for prose."""
    if not re.match(r"<boundary-cell(?![\w-])", text_of(state, line), re.IGNORECASE):
        return False
    for last in range(line, limit):
        text = state.src[state.bMarks[last] : state.eMarks[last]].lower()
        if last > line and "<boundary-cell" in text:
            break
        if "</boundary-cell>" in text:
            if not only_asking:
                token = state.push("html_block", "", 0)
                token.content = state.getLines(line, last + 1, state.blkIndent, True)
                token.map, state.line = [line, last + 1], last + 1
            return True
    return False
