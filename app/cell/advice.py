"""What an error means, and what to do about it, in plain words. Code is between backticks."""

import re
import sys
from pathlib import Path
from traceback import format_exception_only

import boundarylab
from boundarylab.cell.crossing import Crossing, is_foreign
from boundarylab.cell.equivalents import AVAILABLE, PACKAGES, lacking
from boundarylab.cell.output import Output
from boundarylab.cell.slips import POWER

_ABBREVIATIONS = {"plt": "matplotlib", "sns": "seaborn", "pd": "pandas"}
_FRESH = "Each run starts with no variables, not even another cell's."
_NO_VALUE = (
    "Something here is `None`, which is what a function gives when it ends without a `return`."
)
# A slip with one of these words says the same as the general sentence, and names the line too.
_SAID_BY_A_SLIP = {POWER: ("`^`",), _NO_VALUE: ("`None`", "`return`")}
# By a pattern in the error's type and message. The first that matches is used.
_MEANINGS = {
    r"TypeError.*(for \^|bitwise_xor)": POWER,
    r"(Type|Attribute)Error.*NoneType": _NO_VALUE,
    r"'Table' object has no attribute": (
        "A table is not a pandas frame. `table.columns` lists its columns, `table[name]` is one as "
        "an array, and `X, y = table.xy(features, label)` gives several, with no gaps."
    ),
    r"ndarray' object has no attribute '(value_counts|unique|nunique)'": (
        "This is a NumPy array. Write `np.unique(values, return_counts=True)`."
    ),
    r"ndarray' object has no attribute '(values|to_numpy|iloc|loc)'": (
        "This is a NumPy array already, so leave that out."
    ),
    r"read_table\(\) got an unexpected keyword": (
        "`read_table` works most things out. It can be told `header`, `footer`, `separator`, "
        "`decimal`, `encoding`, `missing` and `sheet`."
    ),
    r"truth value of an array": (
        "`if`, `and`, `or` and `max` take one value, and this is a whole array. For each entry, "
        "use `np.where(test, a, b)`, `(a > 0) & (b > 0)`, `|` or `np.maximum(a, b)`."
    ),
    r"arrays can be converted to Python scalars": (
        "This takes one number, and was given an array. NumPy's functions take arrays: write "
        "`np.exp` for `math.exp`, and `x.astype(int)` for `int(x)`."
    ),
    r"'(int|float|numpy\.(int|float)\d+)' object is not callable": (
        "A number is followed by a bracket. To multiply, write `*`, as in `2 * (x + 1)`. Or has a "
        "variable taken the name of a function, as in `sum = 0`?"
    ),
    r"'(list|numpy\.ndarray)' object is not callable": (
        "Pick entries with square brackets, as in `X[0]`."
    ),
    r"'tuple' object is not callable": "Leave out the brackets: it is `X.shape`, not `X.shape()`.",
    r"'(function|method|builtin_function_or_method)' object is not subscriptable": (
        "Call a function with round brackets, as in `f(x)`."
    ),
    r"list indices must be .*not tuple|multiply sequence by non-int|concatenate list \(not \"(i|f)"
    r"|unsupported operand .*'list'|'list' object has no attribute '(shape|mean|sum|T|reshape)'": (
        "This is a list, and the code treats it as an array. Make it one with `np.array(…)`."
    ),
    r"concatenate str \(not": 'To put a number in text, write `f"error: {value}"`.',
    r"fit\(\) missing 1 required positional argument: 'y'": (
        "`fit` takes `X` and `y`, and the model needs its own brackets, as in `SVC().fit(X, y)`."
    ),
    r"OverflowError.*int32": (
        "This array's whole numbers have 32 bits, and end at 2,147,483,647. For a copy with 64 "
        "bits, write `x.astype(int)`."
    ),
    r"SyntaxError.*invalid character '[“”‘’]": (
        "These quotes are curly, as a phone or a word processor makes them. Python needs "
        "straight ones: `\"` or `'`."
    ),
    r"SyntaxError.*invalid character '[²³×·÷−–]": (
        "Python writes arithmetic with `+`, `-`, `*`, `/` and `**`, as in `3 * x ** 2`."
    ),
    r"SyntaxError.*invalid decimal literal": "To multiply, write `*`, as in `2 * x`.",
    r"^RecursionError": "A function keeps calling itself. Does it have a case in which it stops?",
    r"MemoryError": "The code asked for more memory than a cell has.",
}


def advise(output: Output, error: BaseException, code: str, slips: list[str]) -> None:
    """Explain the error, and then the slips that were found in the code."""
    if isinstance(error, ModuleNotFoundError) and is_foreign(module := error.name or ""):
        return _show_the_way_across(output, module.partition(".")[0], code)
    sentence = _about_a_name(error) or _about_a_file(error) or _meaning(error)
    covered = any(mark in slip for mark in _SAID_BY_A_SLIP.get(sentence, ()) for slip in slips)
    return output.advise(slips if covered or not sentence else [sentence, *slips])


def _show_the_way_across(output: Output, package: str, code: str) -> None:
    """The button follows the changes that it makes. What is left for the learner comes last."""
    crossing = Crossing(code)
    opening = "All of `boundarylab`'s names are at its top level."
    if package in PACKAGES:
        opening = f"A cell has no `{package}`. {PACKAGES[package]}"
    output.advise([opening, *crossing.changes])
    if crossing.changes:
        output.offer(crossing.mended)
    output.advise(crossing.left_to_do)


def _about_a_name(error: BaseException) -> str:
    match error:
        case ModuleNotFoundError(name=module):
            if (module or "").partition(".")[0] in sys.stdlib_module_names:
                return "Python in a browser lacks the modules that need an operating system."
            return AVAILABLE
        case ImportError(name="boundarylab") if quoted := re.search(r"'(\w+)'", str(error)):
            return lacking(quoted[1])
        case AttributeError(name=str(name)) if error.obj is boundarylab:
            return lacking(name)
        case NameError(name=str(name)) if not isinstance(error, UnboundLocalError):
            return _undefined(name)
    return ""


def _undefined(name: str) -> str:
    if name == "np":
        return f"{_FRESH} Add `import numpy as np`."
    if name in boundarylab.__all__:
        return f"{_FRESH} Add `from boundarylab import {name}`."
    if package := _ABBREVIATIONS.get(name):
        return f"A cell has no `{package}`. {PACKAGES[package]}"
    if name == "display":
        return "Use `print`."
    return f"Nothing is called `{name}` at this point. Is it misspelt, or set later? {_FRESH}"


def _about_a_file(error: BaseException) -> str:
    if re.search(r"https?:/|urlopen error", _said(error)) and isinstance(
        error, OSError | ValueError
    ):
        return "A cell cannot reach the internet. Download the file, and press Attach."
    if not isinstance(error, FileNotFoundError):
        return ""
    names = ", ".join(f"`{name}`" for name in sorted(Path().iterdir())[:20] if name.is_file())
    listing = f"The files here are: {names}." if names else "This cell has no files."
    return f"{listing} Press Attach to add one, and open it by its name alone, with no folder."


def _meaning(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        return f"A line that begins with `%` or `!` is for notebooks, so leave it out. {AVAILABLE}"
    said = _said(error)
    return next((words for pattern, words in _MEANINGS.items() if re.search(pattern, said)), "")


def _said(error: BaseException) -> str:
    """The error's type and message, even if the learner's class fails to give one."""
    return format_exception_only(error)[-1]
