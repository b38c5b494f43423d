"""A teacher's notebook as a lesson's Markdown, with its code cells as one session."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import cells, dialect, elements, slides
from boundarylab.lessons.addresses import outside, rewritten
from boundarylab.lessons.code_files import CodeFiles, Named
from boundarylab.lessons.comments import DIVIDER
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.notebook_file import NotebookCell, read_cells
from boundarylab.lessons.report import Report, line_of

ID_PREFIX = "nb-"  # scripts/storage/identity.js knows that no author chose such an id
_FRONT_MATTER = re.compile(r"---\n(?:\w[^\n]*:.*\n)(?:.*\n)*?---(?=\n|$)")
_TITLE_IN_HTML = re.compile(r"^(?:<center>)?<h1\b[^>]*>(.+)</h1>(?:</center>)?[ \t]*$", re.M | re.I)
_SOLUTION_MARK = re.compile(r"^[ \t]*#+ *BEGIN (SOLUTION|HIDDEN TESTS)", re.MULTILINE)
_WRAPPERS = re.compile(r"div|center|font|span|a|b|i|u|em|strong|details|table|[ou]l|h\d")
_PLAIN = MarkdownIt("commonmark")


def parse(folder: Folder, report: Report, *, solutions: bool) -> list[Token]:
    """As `dialect.parse`. The report learns the cell of each line."""
    notebook = read_cells(report.path)
    shown = dict(_shown(notebook))
    title = _take_title(shown) or (0, 0, re.sub(r"[\W_]+", " ", report.path.stem).capitalize())
    lines = [(*title[:2], f"# {title[2]}"), (0, 0, "")]  # each with its cell, and its line in that
    needs, ids, remarks = CodeFiles(folder), set[str](), []
    for number, cell in shown.items():
        if cell.kind == "code":
            text, files = _with_only_sections(cell.source), []
            for path, line in _named(text, needs, solutions):
                if fault := _why_not_given(path, folder):
                    remarks.append((number, line + 1, fault, False))
                else:
                    files.append(path)
            before, after = _fence(cell, files, ids)
        else:
            # Two cells' lists must not run together.
            before = f"{DIVIDER}\n\n" * bool(re.match(r"[\s*+\d-]", cell.source))
            text, after = cell.source, _closing(cell.source)
        if _SOLUTION_MARK.search(cell.source) or "solution" in cell.tags:
            fault = "This cell is marked as a solution, and would be published."
            advice = "Put the answer under # %% solution, or tag the cell remove-cell."
            remarks.append((number, 0, f"{fault} {advice}", True))
        before = "@slide\n\n" * (cell.slide_type in ("slide", "subslide")) + before
        lines += [(number, 0, line) for line in before.splitlines()]
        lines += [(number, place, line) for place, line in enumerate(text.split("\n"), 1)]
        lines += [(number, 0, line) for line in [*after.splitlines(), ""]]

    report.places = [_place(notebook, number, line) for number, line, _ in lines]
    origins = [each[:2] for each in lines]
    for number, line, text, is_mistake in remarks:
        report.add(origins.index((number, line)), text, is_mistake=is_mistake)
    tokens = dialect.parse("\n".join(text for *_, text in lines), report)
    _link_headings(tokens)
    marked = []
    for token in tokens:
        if number := origins[report.number_of(line_of(token)) - 1][0]:
            _attach_pictures(token, shown[number].pictures, report)
            # A heading stays in the slides, for its section's sake.
            is_block = token.map and not token.level and token.type != "heading_open"
            if is_block and shown[number].slide_type in ("skip", "notes"):
                marked.append(dialect.raw(slides.SKIP))
        marked.append(token)
    return marked


def _shown(notebook: Sequence[NotebookCell]) -> Iterator[tuple[int, NotebookCell]]:
    """An empty cell of code is left out, unless it follows words and so is room for an answer."""
    last_kind = ""
    for number, cell in enumerate(notebook, 1):
        if number == 1 and (matter := _FRONT_MATTER.match(cell.source)):
            cell = cell._replace(source="\n" * matter[0].count("\n") + cell.source[matter.end() :])
        is_wanted = cell.source.strip() or (cell.kind, last_kind) == ("code", "markdown")
        is_removed = {"remove-cell", "remove_cell"} & set(cell.tags)
        if is_wanted and not is_removed and cell.kind in ("markdown", "code"):
            last_kind = cell.kind
            yield number, cell


def _take_title(shown: dict[int, NotebookCell]) -> tuple[int, int, str] | None:
    """The title's cell, line and words. Other headings of its rank go down one, with all below."""
    texts, headings = {}, []
    for number, cell in shown.items():
        if cell.kind == "markdown":
            source = _TITLE_IN_HTML.sub(lambda h: f"# {re.sub('<.*?>', '', h[1])}", cell.source)
            texts[number] = source.split("\n")
            headings += [
                (number, opening.map, int(opening.tag[1]), " ".join(inline.content.split()))
                for opening, inline in pairwise(_PLAIN.parse(source))
                if opening.type == "heading_open" and opening.map and not opening.level
            ]
    topmost = [heading for heading in headings if heading[2] == 1 and heading[3]]
    title = topmost[0] if len(topmost) == 1 or topmost[:1] == headings[:1] != [] else None
    is_lowered = len(topmost) > bool(title)
    for heading in headings:
        number, (start, end), rank, words = heading
        if heading is title or is_lowered:
            line = "" if heading is title else f"{'#' * min(rank + 1, 6)} {words}"
            texts[number][start:end] = [line] + [""] * (end - start - 1)
    for number, lines in texts.items():
        shown[number] = shown[number]._replace(source="\n".join(lines))
    return title and (title[0], title[1][0] + 1, title[3])


def _closing(markdown: str) -> str:
    """In Jupyter, a fence or an element that is left open ends with its cell."""
    tokens = _PLAIN.parse(f"{markdown}\n\n.")
    if tokens[-1].type == "fence":
        return tokens[-1].markup
    html = "".join(each.content for each in dialect.walk(tokens) if each.type.startswith("html_"))
    names = [each.name for each in elements.parse(html) if not each.end]
    return "".join(f"\n</{name}>" for name in reversed(names) if _WRAPPERS.fullmatch(name))


def _with_only_sections(code: str) -> str:
    """Any other line that looks like a marker, such as `# %%time`, is only a comment."""
    lines = code.split("\n")
    for name, _, line in cells.sections_of(code)[1:]:
        if not did_you_mean(name.strip("#% \t"), (*cells.SECTIONS, "answer")):
            lines[line] = f"#{lines[line]}"
    return "\n".join(lines)


def _named(code: str, needs: CodeFiles, solutions: bool) -> Iterator[Named]:
    """Each file that no cell above has."""
    for name, text, first in cells.sections_of(code):
        if name != "hint" and (solutions or name != "solution"):
            yield from ((path, first + line) for path, line in needs.new_in(text))


def _why_not_given(path: str, folder: Folder) -> str:
    if path.startswith("../"):
        return outside(path)
    is_private = folder.is_private(folder.find(path))
    return f"{path} is kept private, so the reader will have to attach it." * is_private


def _fence(cell: NotebookCell, files: list[str], ids: set[str]) -> tuple[str, str]:
    """Its first line and its last."""
    words = ["cell", "session=notebook"]
    words += [f"id={ID_PREFIX}{cell.id}"] * (cell.id not in ("", *ids))
    words += [shlex.quote(f"files={','.join(files)}")] * bool(files)
    words += ["errors=allowed"] * ("raises-exception" in cell.tags)
    ids.add(cell.id)
    ticks = "`" * max([2, *map(len, re.findall("`+", cell.source))]) + "`"
    return ticks + " ".join(words), ticks


def _place(notebook: Sequence[NotebookCell], number: int, line: int) -> str:
    """Jupyter does not show cells' numbers beside them, so their first words are quoted."""
    if not number:
        return ""
    first = notebook[number - 1].source.strip().partition("\n")[0]
    words = f" (“{first[:30].rstrip()}{'…' * (len(first) > 30)}”)" * bool(first)
    return f"cell {number}{words}" + f", line {line}" * bool(line)


def _attach_pictures(block: Token, pictures: dict[str, str], report: Report) -> None:
    def attached(address: str, line: int) -> str:
        if not address.startswith("attachment:"):
            return address
        name = address.removeprefix("attachment:")
        if not (found := pictures.get(name) or pictures.get(unquote(name))):
            report.mistake(line, f"This cell has no attachment {unquote(name)}. Paste it in again.")
        return found or address

    for token in dialect.walk([block]):
        if token.type == "image":
            token.attrs["src"] = attached(str(token.attrs["src"]), line_of(token))
        elif token.type.startswith("html_"):
            token.content = rewritten(token.content, attached, line_of(token))


def _link_headings(tokens: Sequence[Token]) -> None:
    """Jupyter spells a heading's anchor otherwise, and gives one to every heading."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", unquote(text).casefold())

    headings: dict[str, Token] = {}
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            words = (part.content for part in inline.children or [] if part.type != "html_inline")
            headings.setdefault(letters("".join(words)), opening)
    for link in dialect.walk(tokens):
        address = str(link.attrs.get("href", ""))
        if "class" in link.attrs or not address.startswith("#"):
            continue
        if heading := headings.get(letters(address)):
            anchor = heading.attrs.setdefault("id", f"heading-{letters(address)}")
            link.attrs["href"] = "#top" if heading is tokens[0] else f"#{anchor}"
