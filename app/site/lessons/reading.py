"""A lesson's file, checked and split into the parts of its page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.site import cells
from boundarylab.site.lessons import dialect, figures, questions, tags
from boundarylab.site.tools import BuildError


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    lede: Markup
    summary: str  # the lede as plain text
    sections: list[tuple[str, str]]  # each one's anchor and title
    body: Markup
    files: list[str]  # what its cells read, as paths within its folder


def read_lesson(path: Path) -> Lesson:
    try:
        return _lesson(path, path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise BuildError(f"{path} is not saved as UTF-8.") from None
    except (ValueError, BuildError) as error:
        raise BuildError(f"In {path}: {error}") from None


def _lesson(path: Path, source: str) -> Lesson:
    tokens = [token for token in dialect.parse(source) if not _is_private(token)]
    if not tokens or tokens[0].tag != "h1":
        raise ValueError("A lesson must begin with its title, as in “# Margins”.")
    tags.check(tokens)
    files = _check_cells(tokens, path.parent)
    tokens = figures.staged(questions.asked(tokens))
    has_lede = len(tokens) > 4 and tokens[3].type == "paragraph_open"
    has_lede = has_lede and "<boundary-" not in tokens[4].content
    return Lesson(
        path.stem,
        title=_plain(tokens[1]),
        lede=dialect.html(tokens[4:5] if has_lede else []),
        summary=_plain(tokens[4]) if has_lede else "",
        sections=[
            (str(token.attrs["id"]), _plain(tokens[index + 1]))
            for index, token in enumerate(tokens)
            if token.type == "heading_open" and token.tag == "h2"
        ],
        body=tags.with_posters(dialect.html(tokens[6 if has_lede else 3 :])),
        files=files,
    )


def _is_private(token: Token) -> bool:
    """Front matter and comments are the author's notes."""
    comment = token.type == "html_block" and not tags.COMMENT.sub("", token.content).strip()
    return comment or token.type == "front_matter"


def _check_cells(tokens: Sequence[Token], folder: Path) -> list[str]:
    """Refuse what would mix up answers or fail in class, and list the files that cells read."""
    ids: set[str] = set()
    files: set[str] = set()
    for token in tokens:
        if token.type != "fence" or not cells.is_cell(token.info):
            continue
        with dialect.located(token):
            attributes = cells.parse_attributes(token.info)
            files.update(cells.supplied_files(attributes, folder))
            if (name := attributes.get("id")) in ids:
                raise ValueError(f"Two cells have id={name}, so they would share one answer.")
        if name:
            ids.add(name)
    return sorted(files)


def _plain(inline: Token) -> str:
    words = (" " if part.type == "softbreak" else part.content for part in inline.children or [])
    return "".join(words).removesuffix("#").strip()
