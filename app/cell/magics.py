"""A notebook's lines that begin with `%` or `!`, which are not Python."""

import io
import re

LIBRARIES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "pandas": "pandas",
    "matplotlib": "Matplotlib",
    "seaborn": "seaborn",
    "sklearn": "scikit-learn",
}
AVAILABLE = (
    f"A cell has {', '.join(LIBRARIES.values())}, boundarylab and the standard library, "
    "and cannot install more."
)

_MAGIC = re.compile(r"([ \t]*)(%%?[a-z]\w*|! *[\w./-]+) *(.*)")
_NEEDLESS = re.compile(r"%matplotlib|%config InlineBackend")
_INSTALLS = re.compile(r"\b(pip3?|conda|mamba)\b")
_TIMER_OPTIONS = re.compile(r"^(-[nrp] *\d+ +|-[a-z] +)*")
_OF_PYTHON = ("%%time", "%%timeit", "%%capture", "%%prun")


def without_magics(code: str) -> tuple[str, list[str]]:
    """Python with the same line numbers, and a sentence for each line that is not obeyed."""
    lines: list[str] = []
    sentences, goes_on = [], False
    for number, line in enumerate(code.split("\n"), 1):
        magic = _MAGIC.match(line)
        if goes_on:
            line, goes_on = "", line.endswith("\\")
        elif magic and _ends_a_statement("\n".join([*lines, ""])):
            indent, name, rest = magic.groups()
            if name.startswith("%%") and name not in _OF_PYTHON:
                return "", [f"Line {number}: `{name}` needs a notebook, so nothing was run."]
            if not _NEEDLESS.match(f"{name} {rest}"):
                sentences.append(f"Line {number}: {_sentence(name, rest)}")
            if name in ("%time", "%timeit") and rest:
                line = indent + _TIMER_OPTIONS.sub("", rest)
            else:
                line, goes_on = f"{indent}pass", line.endswith("\\")
        lines.append(line)
    return "\n".join(lines), sentences


def _sentence(name: str, rest: str) -> str:
    if name.lstrip("%") in ("time", "timeit"):
        return (
            f"`{name}` needs a notebook, so the code runs once and is not timed. "
            "To time it, use `time.perf_counter()`."
        )
    if _INSTALLS.search(f"{name} {rest}"):
        return f"This line is skipped. {AVAILABLE}"
    return f"`{name}` needs a notebook, so this line is skipped."


def _ends_a_statement(code: str) -> bool:
    """It does not if it ends within a string or brackets, or after a backslash."""
    import tokenize

    try:
        list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError):
        return False
    return True
