"""What a cell holds: nothing, a number in any of its usual spellings, or text."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.table.options import USUAL_MISSING
from boundarylab.core.validation import MAX_MAGNITUDE

# A spreadsheet's error, in any language: #DIV/0!, #SPILL!, #¿NOMBRE?, #N/A, #NV, ##### or Err:502.
ERROR = re.compile(r"#[^\s#]{2,}[!?]|#\w/\w|#NV|#GETTING_DATA|#{3,}|Err:\d{3}", re.IGNORECASE)
# These may name a class, but among numbers they stand for a gap.
NO_NUMBER = frozenset(
    {"", *map(str.lower, USUAL_MISSING), "-", "--", "−", "–", "—", ".", "none", "missing"}
)

OTHER_MARK = {".": ",", ",": "."}
CURRENCY = "[$€£¥₹]"
UNIT = r"\s?[$€£¥₹%]?\s?"
# A spreadsheet's Accounting format writes −35 as $(35.00), and 0 as $-.
ACCOUNTING = re.compile(rf"{CURRENCY}\s*(?:(?P<loss>\([\d.,]+\))|-)|-\s+{CURRENCY}")
# What may change a number's scale or meaning: a unit, or the minus of a grade such as 2-.
NOTATION = re.compile(r"([$€£¥₹%])|^\d+(-)$")
PLAIN = str.maketrans("−–－＋．，’\u00a0\u202f\u2009", "---+.,'   ")


def _pattern(mark: str) -> re.Pattern[str]:
    group = f"[{OTHER_MARK[mark]} ']"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,)|\d+"
    return re.compile(
        rf"(?P<bracket>\()?{UNIT}(?P<sign>[-+]?){UNIT}(?P<whole>{whole}|(?=[{mark}]\d))"
        rf"(?:[{mark}](?P<fraction>\d+))?(?P<exponent>[eE][-+]?\d+)?(?P<after>-)?{UNIT}"
        r"(?(bracket)\))"
    )


NUMBER = {mark: _pattern(mark) for mark in OTHER_MARK}


def _plain(cell: str) -> str:
    text = cell.strip()
    if accounting := ACCOUNTING.fullmatch(text):
        return accounting["loss"] or "0"
    return text.translate(PLAIN)


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it. "1,234" has two; "oak" has none."""
    text = _plain(cell)
    found = {}
    for mark, pattern in NUMBER.items():
        if match := pattern.fullmatch(text):
            # Accountants write −5 as (5) or 5-.
            sign = "-" if match["bracket"] or match["after"] else match["sign"]
            whole = "".join(filter(str.isdecimal, match["whole"]))
            found[mark] = float(f"{sign}{whole}.{match['fraction'] or 0}{match['exponent'] or ''}")
    return found


def is_number(cell: str) -> bool:
    """Whether the cell is a number, under either decimal mark."""
    text = _plain(cell).removesuffix(".")
    return any(pattern.fullmatch(text) for pattern in NUMBER.values())


def is_accounting(cell: str) -> bool:
    """Whether the cell is a loss or a zero in a spreadsheet's Accounting format."""
    return bool(ACCOUNTING.fullmatch(cell.strip()))


def is_error(text: str) -> bool:
    """Whether a spreadsheet wrote this where a formula failed."""
    return text[:1] in "#E" and bool(ERROR.fullmatch(text))


def is_gap(cell: str) -> bool:
    """Whether the cell is one of the ways to write that there is no number."""
    return cell.strip().lower() in NO_NUMBER or is_error(cell.strip())


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that hold anything hold a number."""
    verdicts = [is_number(cell) for cell in cells if not is_gap(cell)]
    return 2 * sum(verdicts) >= max(len(verdicts), 1)


def in_two_notations(cells: Iterable[str]) -> list[str]:
    """Two numbers such as 0.5 and 30%, $5 and €7, or 2 and 2-. Zero is the same in any."""
    found: dict[str, str] = {}
    for cell in map(str.strip, cells):
        notation = sign[1] or sign[2] if (sign := NOTATION.search(cell)) else ""
        if notation not in found and any(readings(cell).values()):
            found[notation] = cell
    if re.search(CURRENCY, "".join(found)):
        found.pop("", None)  # A price may go without its sign.
    return [*found.values()][:2] if len(found) > 1 else []


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove to be in use."""
    plain = (cell for cell in set(cells) if not is_accounting(cell))
    return {mark for cell in plain if len(found := readings(cell)) == 1 for mark in found}


def is_ambiguous(cell: str) -> bool:
    """Whether the cell's value depends on which mark is the decimal one."""
    return len(set(readings(cell).values())) > 1


def to_numbers(cells: Sequence[str], mark: str) -> Floats:
    """Each cell's value, or NaN. `mark` settles the cells that can be read in two ways."""
    # `float` is many times faster than the patterns, but it also takes "1_2" for 12.
    joined = "\0".join(cells)
    for unsafe in (OTHER_MARK[mark], "_"):
        joined = joined.replace(unsafe, "?")
    simple = joined.replace(mark, ".").split("\0")
    try:
        values = np.array(list(map(float, simple)))
    except ValueError:
        values = np.array([_value(*both, mark) for both in zip(simple, cells, strict=False)])
    values[np.abs(values) > MAX_MAGNITUDE] = np.nan
    return values


def _value(simple: str, cell: str, mark: str) -> float:
    try:
        return float(simple)
    except ValueError:
        found = readings(cell)
        return found.get(mark, found.get(OTHER_MARK[mark], math.nan))
