"""The HTML that an author writes, and above all its <boundary-lab> and <boundary-cell> tags."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.core.spelling import did_you_mean
from boundarylab.site import cells, posters
from boundarylab.site.lessons.comments import COMMENT
from boundarylab.site.lessons.report import Report, line_of

_IN_TAG = r"""(?:"[^"]*"|'[^']*'|[^>"'])"""
WIDGET = re.compile(
    rf"<boundary-lab(?![\w-]){_IN_TAG}*?(?:/>|>\s*</boundary-lab\s*>)", re.IGNORECASE
)
# The text of a script or a stylesheet goes with its tag, since it holds no others.
OPENING = re.compile(
    rf"(?P<tag><(?P<name>(?P<raw>script|style)\b|[A-Za-z][\w:.-]*){_IN_TAG}*>)"
    r"(?(raw)(?P<text>.*?(?=</(?P=raw)|\Z)))",
    re.IGNORECASE | re.DOTALL,
)
ATTRIBUTE = re.compile(
    r"""(?:\s+|(?<=["']))(?P<name>[^\s=/>"']+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s>]+))?"""
)
_OWN = {
    "boundary-lab": ("widget", "settings", "hide", "theme"),
    "boundary-cell": (*cells.ATTRIBUTES, "theme"),
}
_ON_ANY_TAG = re.compile(
    r"id|class|style|title|lang|dir|role|tabindex|slot|name|inert|address|status|staged|present"
    r"|aria-.*|data-.*|on\w+"
)
_NEED_NO_END = re.compile(
    r"area|br|col|embed|hr|img|input|link|meta|param|source|track|wbr|boundary-lab"
    r"|p|li|dt|dd|tr|td|th|thead|tbody|tfoot|colgroup|caption|option|optgroup|rt|rp"
)
_SWALLOW_THE_PAGE = ("script", "style", "textarea", "template", "iframe", "boundary-cell")
_SPELT_LIKE_OURS = re.compile(r"<\s*boundary[-_ ]?(lab|cell)", re.IGNORECASE)
_BAD_TAG = (
    "A figure must end with </boundary-lab> and use straight quotes, as in\n"
    """<boundary-lab widget="line" settings='{"b": 1}'></boundary-lab>"""
)


def check(tokens: Sequence[Token], report: Report) -> None:
    """Markdown shows a malformed tag as text, and a browser passes over an unknown one."""
    unclosed: dict[str, list[int]] = {}
    for token in tokens:
        for part in token.children or []:
            if part.type == "text" and (found := _SPELT_LIKE_OURS.search(part.content)):
                is_cell = found[1].lower() == "cell"
                advice = "This <boundary-cell> is malformed. Are its quotes straight and closed?"
                report.mistake(line_of(part), advice if is_cell else _BAD_TAG)
    for line, html in _runs_of_html(tokens):
        well_formed = {found.start() for found in OPENING.finditer(html)}
        for found in _SPELT_LIKE_OURS.finditer(html):
            is_ours = found[0].lower() == "<boundary-lab"
            if is_ours and found.start() not in well_formed:
                report.mistake(line + html.count("\n", 0, found.start()), _BAD_TAG)
        for tag in OPENING.finditer(html):
            at, name = line + html.count("\n", 0, tag.start()), tag["name"].lower()
            if name in _OWN:
                _check_own(name, tag["tag"], html[tag.start() :], at, report)
            elif (advice := did_you_mean(name, _OWN)) or "widget" in attributes(tag["tag"]):
                report.mistake(at, f"There is no tag <{tag['name']}>.{advice}")
                continue
            is_empty = tag["tag"].endswith("/>") and name not in _SWALLOW_THE_PAGE
            if not is_empty and not _NEED_NO_END.fullmatch(name):
                unclosed.setdefault(name, []).append(at)
        for name in re.findall(r"</([\w:.-]+)", html.lower()):
            del unclosed.get(name, [])[-1:]
    for name, lines in unclosed.items():
        for line in lines:
            advice = f"<{name}> has no </{name}> after it. To print it as it is, write `<{name}>`."
            report.add(line, advice, is_mistake=name in _SWALLOW_THE_PAGE)


def _runs_of_html(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """The HTML of each block, with its first line. Of other text, only line ends are kept."""
    for token in tokens:
        if token.type == "html_block":
            yield line_of(token), token.content
        elif parts := [part for part in token.children or [] if part.type == "html_inline"]:
            html = ""
            for part in parts:
                html += "\n" * (line_of(part) - line_of(token) - html.count("\n")) + part.content
            yield line_of(token), html


def _check_own(name: str, tag: str, onwards: str, line: int, report: Report) -> None:
    given = attributes(tag)
    is_figure = name == "boundary-lab"
    values = (pair["value"] or "" for pair in ATTRIBUTE.finditer(tag))
    is_misquoted = any(value == '"{"' or value.startswith(tuple("“”‘’")) for value in values)
    if is_figure and (is_misquoted or not WIDGET.match(onwards)):
        report.mistake(line, _BAD_TAG)
        return
    seen = set()
    for pair in ATTRIBUTE.finditer(tag):
        at, typed = line + tag.count("\n", 0, pair.start("name")), pair["name"]
        if typed.lower() in seen:
            report.mistake(at, f"<{name}> has {typed}= twice, and one would be lost.")
        seen.add(typed.lower())
        is_hidden = typed.lower() == "hidden" and given["hidden"] in ("", "hidden", "until-found")
        if typed.lower() in _OWN[name] or _ON_ANY_TAG.fullmatch(typed.lower()) or is_hidden:
            continue
        advice = f"It takes {'=, '.join(_OWN[name])}=."
        # These do nothing, but then the page is right without them.
        is_harmless = typed.lower() in ("width", "height", "align", "alt", "loading")
        report.add(at, f"<{name}> has no attribute {typed}. {advice}", is_mistake=not is_harmless)
    if is_figure and not (seen - set(_OWN[name]) and "widget" not in given):
        with report.at(line):
            posters.element(**given)


def with_posters(html: Markup) -> Markup:
    # Markdown takes an element with both its tags on one line for a paragraph.
    unwrapped = re.sub(
        f"<p>({WIDGET.pattern})</p>", r"\1", COMMENT.sub("", str(html)), flags=re.IGNORECASE
    )
    return Markup(WIDGET.sub(_with_poster, unwrapped))


def without_posters(html: str) -> str:
    return re.sub(r"<template shadowrootmode.*?</template>", "", html, flags=re.DOTALL)


def _with_poster(tag: re.Match[str]) -> str:
    try:
        return posters.element(**attributes(tag[0]))
    except ValueError:  # which `check` has reported
        return tag[0]


def attributes(tag: str) -> dict[str, str]:
    """Those of the first tag in this text."""
    opening = OPENING.match(tag)
    pairs = ATTRIBUTE.finditer(opening["tag"].removesuffix("/>") if opening else "")
    return {pair["name"].lower(): unescape(_unquoted(pair["value"] or "")) for pair in pairs}


def _unquoted(value: str) -> str:
    return value[1:-1] if value.startswith(("'", '"')) else value
