"""What a lesson refers to: files in its folder, other lessons, and the site's own pages."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it.token import Token

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import dialect, elements
from boundarylab.lessons.contents import COURSE
from boundarylab.lessons.folder import Folder, is_lesson, stem_of
from boundarylab.lessons.report import Report, line_of

_OWN_SCHEMES = ("set", "mark")
_SINGLE = ("href", "src", "poster", "data", "xlink:href")
_LISTS = {"srcset": r"(?:^|(?<=,))(\s*)([^\s,]+)", "files": r"(\s*)([^,]*[^\s,])"}
_IN_CSS = re.compile(r"""(url\(\s*["']?)([^"')]+)""")
_SCHEME = re.compile(r"([A-Za-z][A-Za-z\d+.-]*):")
_PUBLISHED_AS_IT_IS = {".md": "as plain text", ".ipynb": "with any outputs"}
_LEFT_AS_TEXT = re.compile(r"!\[[^\]]*\] ?[(\[]|\] ?\((?:https?:|[^()]*\.(?:md|html|pdf|csv)\b)")


class Link(NamedTuple):
    """To one of the site's own files, which can be checked only once they are all made."""

    line: int
    path: str  # within the site
    fragment: str


@dataclass
class Addresses:
    """Checks a lesson's addresses, and spells each as the host will need it."""

    folder: Folder
    report: Report
    links: list[Link] = field(default_factory=list)
    files: set[str] = field(default_factory=set)

    def follow(self, tokens: Sequence[Token]) -> None:
        for token in dialect.walk(tokens):
            line = line_of(token)
            if token.type in ("link_open", "image") and "class" not in token.attrs:
                name = "src" if token.type == "image" else "href"
                token.attrs[name] = self.checked(str(token.attrs[name]), line)
                if not token.attrs[name]:
                    self.report.add(line, "There is no address in ().", is_mistake=name == "src")
            elif token.type.startswith("html_"):
                token.content = rewritten(token.content, self.checked, line)
            elif token.type == "text" and (found := _LEFT_AS_TEXT.search(token.content)):
                advice = "Write a link as [words](address), and a picture as ![words](address)."
                text = f"This is printed as it is typed: {token.content.strip()[:80]}\n{advice}"
                self.report.add(line, text, is_mistake=found[0].startswith("!"))

    def checked(self, address: str, line: int) -> str:
        with self.report.at(line):
            return self._resolved(address.strip(), line)
        return address

    def _resolved(self, address: str, line: int) -> str:
        shown = unquote(address)
        if scheme := _SCHEME.match(address):
            if len(scheme[1]) == 1 or scheme[1].lower() == "file":
                raise ValueError(outside(shown))
            if scheme[1] not in _OWN_SCHEMES and (advice := did_you_mean(scheme[1], _OWN_SCHEMES)):
                raise ValueError(f"No address begins with “{scheme[0]}”.{advice}")
            return address
        if not address or address.startswith("//"):
            return address
        # A file's name may hold # or ?, or look as though it were percent-encoded.
        for whole in (shown, address):
            if re.search("[#?%]", whole) and self.folder.find(name := _within(whole)):
                return self._file(name, line)
        typed, query, fragment = re.split(r"(\?[^#]*|)(?:#|$)", address, maxsplit=1)
        rest = query + (f"#{fragment}" if "#" in address else "")
        name = _within(unquote(typed)) if typed else self.report.path.name
        if not typed or (page := self._lesson(name)):
            stem = page if typed else self.report.path.stem
            self.links.append(Link(line, f"lessons/{stem}.html", unquote(fragment)))
            return f"{quote(stem)}.html{rest}" if typed else address
        if not name.startswith(("/", "../")) and name != "..":
            is_cut = "." not in name and "." in fragment  # as with `Figure #1.png`
            return self._file(_within(shown) if is_cut else name, line) + rest
        in_site = posixpath.normpath(posixpath.join("lessons", name))
        is_a_file_here = os.path.isfile(self.folder.path / name)  # noqa: PTH113 (it never raises)
        if not in_site.startswith(("/", "..")):
            self.links.append(Link(line, in_site, unquote(fragment)))
        elif is_a_file_here:
            raise ValueError(outside(shown))
        else:
            self.report.warn(line, f"{shown} is outside the site, so the build cannot check it.")
        return address

    def _lesson(self, name: str) -> str:
        """The lesson that `two.md`, `two.html` or `two` stands for, if any."""
        stem = re.sub(r"\.(md|ipynb|html)$", "", name, flags=re.IGNORECASE)
        sources = filter(is_lesson, (self.folder.find(stem + end) for end in (".md", ".ipynb")))
        public = self.folder.lessons()
        if source := min(sources, key=lambda name: name not in public, default=""):
            # A draft is seen only in a preview, where the other drafts are too.
            if not {source, self.report.path.name} <= set(self.folder.drafts):
                self.folder.public_file(source)
            return stem_of(source)
        return stem.lower() if stem.lower() in COURSE and not self.folder.find(name) else ""

    def _file(self, typed: str, line: int) -> str:
        if typed.endswith(".html") and not self.folder.find(typed):
            stems = [*map(stem_of, self.folder.lessons()), *COURSE]
            pages = [f"{stem}.html" for stem in (*stems, "../index", "../playground", "../teach")]
            raise ValueError(f"There is no page {typed}.{did_you_mean(typed, pages)}")
        name = self.folder.public_file(typed)
        if is_lesson(name):
            return f"{quote(stem_of(name))}.html"
        if how := _PUBLISHED_AS_IT_IS.get(posixpath.splitext(name)[1]):
            self.report.warn(line, f"{name} is in a subfolder, so it is published {how}.")
        self.files.add(name)
        return quote(name)


def rewritten(html: str, change: Callable[[str, int], str], line: int = 0) -> str:
    """With each address passed through `change`, which is also told its line."""
    changes = []
    for each in elements.parse(html, line):
        pairs = [(n, _in_attribute(n, value, change, each.line_of(n))) for n, value in each.pairs]
        if pairs != each.pairs:
            changes.append(each.retagged(pairs))
        if each.name == "style":
            inside = each.start + len(each.tag)
            changes.append((inside, inside + len(each.text), in_css(each.text, change, each.line)))
    return elements.spliced(html, changes)


def _in_attribute(name: str, value: str, change: Callable[[str, int], str], line: int) -> str:
    if name in _SINGLE and value:
        return change(value, line)
    if name in _LISTS and "data:" not in value:
        return re.sub(_LISTS[name], lambda item: item[1] + change(item[2], line), value)
    return in_css(value, change, line) if name == "style" else value


def in_css(css: str, change: Callable[[str, int], str], line: int = 0) -> str:
    def in_url(found: re.Match[str]) -> str:
        if found[2].startswith("#"):  # a part of the same picture
            return found[0]
        return found[1] + change(found[2], line + css.count("\n", 0, found.start()))

    return _IN_CSS.sub(in_url, css)


def paths_in(text: str, name: str = "page.html") -> set[str]:
    """The paths within the folder that this page, picture or stylesheet refers to."""
    paths = set()

    def note(address: str, _: int) -> str:
        if not _SCHEME.match(address) and (typed := re.split("[?#]", address)[0]):
            paths.add(_within(posixpath.join(posixpath.dirname(name), unquote(typed))))
        return address

    (in_css if name.lower().endswith(".css") else rewritten)(text, note, 0)
    return paths


def _within(typed: str) -> str:
    """As a path from the lessons' folder, whose published name is always `lessons`."""
    return posixpath.normpath(typed.replace("\\", "/")).removeprefix("../lessons/")


def outside(shown: str) -> str:
    return f"{shown} is outside the lessons' folder, so it is not published. Put a copy inside."
