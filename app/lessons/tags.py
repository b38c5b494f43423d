"""The HTML that an author writes, and above all its <boundary-lab> and <boundary-cell> tags."""

import re
from collections.abc import Sequence
from contextlib import suppress

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import cells, dialect, elements, posters
from boundarylab.lessons.comments import DIVIDER
from boundarylab.lessons.elements import Element
from boundarylab.lessons.report import Report, line_of

FIGURE, CELL = "boundary-lab", "boundary-cell"
REPORTED = "?"  # the widget of a tag that has had its mistake, so that its steps add no more
OF_A_TABLE = ("files", "label", "columns", "classes", "reading")  # tables.py takes these away
_OWN = {
    FIGURE: ("widget", "settings", "hide", "theme", *OF_A_TABLE),
    CELL: (*cells.ATTRIBUTES, "theme"),
}
_ON_ANY_TAG = re.compile(
    r"id|class|style|title|lang|dir|role|tabindex|slot|name|inert|address|status|staged|present"
    r"|aria-.*|data-.*|on\w+"
)
_HARMLESS = ("width", "height", "align", "alt", "loading")  # The page is right without them.
_NEED_NO_END = re.compile(
    r"area|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
    r"|p|li|dt|dd|tr|td|th|thead|tbody|tfoot|colgroup|caption|option|optgroup|rt|rp"
)
_SWALLOW_THE_PAGE = ("script", "style", "textarea", "template", "iframe", CELL)
_SPELT_LIKE_OURS = re.compile(r"<\s*boundary[-_ ]?(lab|cell)", re.IGNORECASE)
_MALFORMED = {
    "lab": "A figure must end with </boundary-lab> and use straight quotes, as in\n"
    """<boundary-lab widget="line" settings='{"b": 1}'></boundary-lab>""",
    "cell": "This <boundary-cell> is malformed. Are its quotes straight and closed?",
}


def figure(attributes: dict[str, str]) -> Markup:
    return Markup(f"{elements.start_tag(FIGURE, attributes.items())}</{FIGURE}>")


def check(tokens: Sequence[Token], report: Report) -> None:
    """Markdown shows a malformed tag as text, and a browser passes over an unknown one."""
    html = ""  # all of it, on its own lines
    for token in dialect.walk(tokens):
        if token.type.startswith("html_"):
            html += "\n" * (line_of(token) - html.count("\n")) + token.content
        elif token.type == "text" and (found := _SPELT_LIKE_OURS.search(token.content)):
            report.mistake(line_of(token), _MALFORMED[found[1].lower()])
    written = elements.parse(html)
    starts = {element.start for element in written}
    scripts = [range(each.start, each.end or 0) for each in written if each.name == "script"]
    for found in _SPELT_LIKE_OURS.finditer(html):
        if not any(found.start() in places for places in (starts, *scripts)):
            report.mistake(html.count("\n", 0, found.start()), _MALFORMED[found[1].lower()])
    for element in written:
        _check_element(element, report)
    _check_ids([token for token in tokens if token.type == "heading_open"], written, report)


def _check_element(element: Element, report: Report) -> None:
    name, line, widget = element.name, element.line, element.attributes.get("widget")
    if name == FIGURE:
        values = [value for _, value in element.pairs]
        is_misquoted = any(value == "{" or value.startswith(tuple("“”‘’")) for value in values)
        if is_misquoted or not element.end or element.text.strip():
            report.mistake(line, _MALFORMED["lab"])
        elif (_has_known_attributes(element, report) or widget) and widget != REPORTED:
            with report.at(line):
                posters.element(**element.attributes)
        return
    if name == CELL:
        _has_known_attributes(element, report)
    elif (advice := did_you_mean(name, _OWN)) or widget is not None:
        report.mistake(line, f"There is no tag <{name}>.{advice}")
        return
    swallows = name in _SWALLOW_THE_PAGE  # even if it ends in />
    if (swallows and element.tag.endswith("/>")) or not (
        element.end or _NEED_NO_END.fullmatch(name)
    ):
        advice = f"<{name}> has no </{name}> after it. To print it as it is, write `<{name}>`."
        report.add(line, advice, is_mistake=swallows)


def _has_known_attributes(element: Element, report: Report) -> bool:
    names, own, are_known = [name for name, _ in element.pairs], _OWN[element.name], True
    for name, value in element.attributes.items():
        line = element.line_of(name)
        if names.count(name) > 1:
            report.mistake(line, f"<{element.name}> has {name}= twice, and one would be lost.")
        is_hidden = name == "hidden" and value in ("", "hidden", "until-found")
        if not (name in own or _ON_ANY_TAG.fullmatch(name) or is_hidden):
            text = f"<{element.name}> has no attribute {name}. It takes {'=, '.join(own)}=."
            report.add(line, text, is_mistake=name not in _HARMLESS)
            are_known = False
    return are_known


def _check_ids(headings: list[Token], written: list[Element], report: Report) -> None:
    """Links and saved work find a cell or a figure by its id, so nothing else may have it."""
    kinds, owners = {FIGURE: "figure", CELL: "cell"}, dict[str, str]()
    ids = [(line_of(each), str(each.attrs.get("id", "")), "heading") for each in headings]
    ids += [(e.line, e.attributes.get("id", ""), kinds.get(e.name, "tag")) for e in written]
    for line, name, owner in sorted(each for each in ids if each[1]):
        if name in owners and {owner, owners[name]} & {"cell", "figure"}:
            first = owners[name]
            both = f"Two {owner}s" if owner == first else f"This {owner} and a {first} above"
            report.mistake(line, f"{both} have id={name}. Rename one of them.")
        owners.setdefault(name, owner)


def without_solutions(html: str) -> Markup:
    """Nor does a failed check then print the value that it wanted."""
    changes = []
    for each in elements.parse(html):
        if each.name == "template" and "data-solution" in each.attributes:
            changes.append((each.start, each.end or len(html), ""))
        elif each.name == CELL:
            end = each.start + len(f"<{CELL}")
            changes.append((end, end, " data-hide-wanted"))
    return Markup(elements.spliced(html, changes))


def with_posters(html: str) -> Markup:
    html, changes = str(html).replace(DIVIDER, ""), []
    for element in elements.parse(html):
        if element.name == FIGURE and element.end:
            start, end = element.start, element.end
            # Markdown takes an element with both its tags on one line for a paragraph.
            if html.endswith("<p>", 0, start) and html.startswith("</p>", end):
                start, end = start - len("<p>"), end + len("</p>")
            with suppress(ValueError):  # which `check` has reported
                changes.append((start, end, str(posters.element(**element.attributes))))
    return Markup(elements.spliced(html, changes))
