"""What an error means, and what to do about it, in plain words. Code is between backticks."""

import re
import sys
from pathlib import Path
from traceback import format_exception_only

import boundarylab
from boundarylab.cell.magics import AVAILABLE, LIBRARIES
from boundarylab.cell.output import Output
from boundarylab.cell.slips import POWER
from boundarylab.core.arguments import in_scikit_learn
from boundarylab.core.spelling import did_you_mean

_ABBREVIATIONS = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn"}
_FRESH = "A run starts with no variables, unless its cell continues from another."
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


def advise(output: Output, error: BaseException, slips: list[str]) -> None:
    """Explain the error, and then the slips that were found in the code."""
    sentence = _about_a_name(error) or _about_a_file(error) or _meaning(error)
    covered = any(mark in slip for mark in _SAID_BY_A_SLIP.get(sentence, ()) for slip in slips)
    output.advise(slips if covered or not sentence else [sentence, *slips])


def _about_a_name(error: BaseException) -> str:
    match error:
        case ModuleNotFoundError(name=str(module)):
            return _missing(module)
        case ImportError(name="boundarylab") if quoted := re.search(r"'(\w+)'", str(error)):
            return _lacking(quoted[1])
        case AttributeError(name=str(name)) if error.obj is boundarylab:
            return _lacking(name)
        case AttributeError(name=str(name)) if _is_our_models_lack(error.obj, name):
            return in_scikit_learn(type(error.obj).__name__, "`").strip()
        case NameError(name=str(name)) if not isinstance(error, UnboundLocalError):
            return _undefined(name)
    return ""


def _missing(module: str) -> str:
    package, _, part = module.partition(".")
    if package == "boundarylab":
        return _lacking(part)
    if package == "ipywidgets":
        return "For sliders in a cell, write `from boundarylab import interact`."
    if package in sys.stdlib_module_names:
        return "Python in a browser lacks the modules that need an operating system."
    if package not in LIBRARIES:
        return AVAILABLE
    if version := getattr(sys.modules.get(package), "__version__", ""):
        return f"This is {LIBRARIES[package]} {version}. Was the code written for an older one?"
    return ""


def _lacking(name: str) -> str:
    return (
        f"`boundarylab` has no `{name}`.{did_you_mean(name, boundarylab.__all__)} It has only a "
        "few of scikit-learn's names. Import any other from `sklearn`, which a cell has too."
    )


def _is_our_models_lack(owner: object, name: str) -> bool:
    """Before a fit, it lacks all the names that end with an underscore."""
    is_ours = type(owner).__module__.startswith("boundarylab.")
    return is_ours and (not name.endswith("_") or hasattr(owner, "n_features_in_"))


def _undefined(name: str) -> str:
    if module := _ABBREVIATIONS.get(name):
        return f"{_FRESH} Add `import {module} as {name}`."
    if name in boundarylab.__all__:
        return f"{_FRESH} Add `from boundarylab import {name}`."
    return f"Nothing is called `{name}` at this point. Is it misspelt, or set later? {_FRESH}"


def _about_a_file(error: BaseException) -> str:
    if isinstance(error, OSError) and re.search(r"(https?|ftp):/", _said(error)):
        return "A cell cannot reach the internet. Download the file, and press Attach."
    if not isinstance(error, FileNotFoundError):
        return ""
    names = ", ".join(f"`{name}`" for name in sorted(Path().iterdir())[:20] if name.is_file())
    listing = f"The files here are: {names}." if names else "This cell has no files."
    return f"{listing} Press Attach to add one, and open it by its name alone, with no folder."


def _meaning(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and re.search(r"= *[%!]\w|^\?|\?$", error.text or ""):
        return "`?`, `%` and `!` are for notebooks. For a name's manual, write `help(name)`."
    said = _said(error)
    return next((words for pattern, words in _MEANINGS.items() if re.search(pattern, said)), "")


def _said(error: BaseException) -> str:
    """The error's type and message, even if the learner's class fails to give one."""
    return "".join(line for line in format_exception_only(error) if not line.startswith("  "))
