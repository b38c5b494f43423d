"""Holds what an exported script prints against what the playground's screen shows."""

import json
import re
import subprocess
from decimal import Decimal
from functools import cache
from html import unescape
from typing import NamedTuple

import numpy as np

from boundarylab.playground.exports import caveats
from support.drive import Driver
from support.playground import exported, shown_table

DIFFER = "The numbers may differ. "
# After any other note, a model's numbers are not compared.
NARROW = {caveats.ROUNDED_SVM, caveats.TIES, caveats.SVM_CURVE, caveats.FLAT_SVM}
NUMBER = r"[\d.]+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
IN_ASCII = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", " ")
RUN_ALL = """
import contextlib, io, json, sys, warnings
found = []
for script in json.load(sys.stdin):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with contextlib.redirect_stdout(io.StringIO()) as out:
            exec(script, {"__name__": "__main__"})
    found.append([out.getvalue(), sorted({repr(warning.message)[:200] for warning in caught})])
print(json.dumps(found))
"""


class Case(NamedTuple):
    settings: dict
    driver: Driver
    script: str


def random_settings(seed):
    """A table with rare classes, text, uneven units and the odd copied column, and a set-up."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    model = pick(*["logistic"] * 6, *["svm"] * 5, "knn", "tree", "mlp")
    n, n_classes = pick(30, 60, 120), pick(2, 2, 2, 3, 4)
    y = random.integers(n_classes, size=n)
    if rare := pick(0, 0, 2, 4):
        y = np.where(np.arange(n) < rare, n_classes - 1, random.integers(n_classes - 1, size=n))
    columns, largest_unit = {}, 1
    for name in "uvw"[: pick(0, 1, 2, 2, 2, 3, 3)]:
        unit = pick(1, 1, 1, 0.1, 10, 1000)
        values = random.normal(size=n) + random.normal(pick(0, 3), 0.7, n_classes)[y]
        columns[name], largest_unit = values.round(3) * unit, max(largest_unit, unit)
    if "v" in columns and not pick(*range(6)):
        columns["sum"] = columns["u"] + columns["v"]
    for name in ["soil", "kids"][: pick(0, 0, 1, 2) if columns else 2]:
        values = {"soil": ["clay", "loam", "sand", "peat"], "kids": ["0", "1", "2", "3+"]}[name]
        shares = [0.4, 0.3, 0.27, 0.03]
        columns[name] = np.take(values, (random.choice(4, n, p=shares) + (y == 1) * pick(0, 1)) % 4)
    if "u" not in columns:
        columns["flag"] = random.integers(2, size=n)
    names = pick(["ok", "fraud", "late", "NA"], ["10", "2", "1.5", "0"], ["a", "b", "c", "d"])
    rows = zip(*columns.values(), np.take(names, y), strict=True)
    kinds = {"kids": "text"} if "kids" in columns else {}
    x, *others = random.permutation(list(columns)).tolist()
    settings = {
        "table": "\n".join(",".join(map(str, row)) for row in [(*columns, "kind"), *rows]),
        "header": True,
        "missing": [],
        "decimal": ".",
        "types": kinds or None,
        "label": "kind",
        "inputs": list(columns),
        "x": x,
        "y": "".join(others[:1]),
        "model": model,
        "positive": int(random.integers(len(set(y)))),
        "decide": True,
        "test_fraction": pick(0, 0.3, 0.5),
        # LIBSVM would take minutes on large units.
        "standardize": pick(True, False) or (model == "svm" and largest_unit > 1),
        "features": pick(*["none"] * 8, "squares", "products", "sum_of_squares", "quadratic"),
        "class_weight": pick("none", "balanced"),
        "threshold": pick(None, None, 0.3),
        "C": pick(0.01, 0.1, 1, 1, 10),
        "penalty": pick(True, True, False),
        "kernel": pick("linear", "linear", "rbf", "poly"),
        "degree": 2,
        "epochs": 20,
        "pair": sorted(random.choice(len(set(y)), 2, replace=False).tolist()),
    }
    if pick(0, 1):
        settings["edits"] = [[n - 1], [n - 2, 0]]
    is_quick = model == "logistic" or settings["kernel"] == "rbf" or (n == 30 and not rare)
    if is_quick and not pick(0, 1, 2):
        scoring = pick("accuracy", "roc_auc", "neg_log_loss")
        settings |= {"cross_validate": True, "scoring": scoring, "folds": pick(2, 3, 5)}
    return settings


def case_of(settings):
    driver = Driver("playground", **settings)
    return Case(settings, driver, exported(driver, "save_script"))


@cache
def random_case(seed):
    return case_of(random_settings(seed))


def run_scripts(cases, python, environment=None):
    """For each: what it printed, and its warnings."""
    scripts = json.dumps([case.script for case in cases])
    command = [python, "-c", RUN_ALL]
    return json.loads(subprocess.check_output(command, input=scripts, env=environment, text=True))


def plain(markup):
    return unescape(re.sub("<.*?>", "", markup.replace("<sub>", " ")))


def number(text):
    return Decimal(text.translate(IN_ASCII).replace("×10", "e").replace(",", "").rstrip("%"))


def last_digits_apart(first, second):
    """In units of the last digit of whichever has fewer."""
    first, second = number(first), number(second)
    unit = Decimal(10) ** max(first.as_tuple().exponent, second.as_tuple().exponent)
    return abs(first - second) / unit


def measures_on_screen(markup):
    found = dict(re.findall("<dt>((?:Training|Test|Support) .*?)</dt><dd>(.*?)</dd>", markup))
    for part in ("Training", "Test"):
        if (caption := f"{part} confusion matrix") in markup:
            rows = shown_table(markup, caption).values()
            found[caption] = str([[int(number(cell)) for cell in row.values()] for row in rows])
    return {name.removesuffix(", all pairs"): text for name, text in found.items() if text != "–"}


def equations_on_screen(markup):
    """Each formula's name and signed numbers, and then the table's."""
    found = []
    formulas = re.search('data-control="formula">(.*?)<div class="details"', markup)[1]
    for name, right in re.findall("<div>(.*?) = (.*?)</div>", formulas):
        found.append((plain(name), re.findall(f'<span class="term">((?:[−+] ?)?{NUMBER})', right)))
    if table := markup.partition('<details class="coefficients"')[2]:
        name = re.search("<caption>(.*?)</caption>", table)[1]
        found.append((plain(name), [row["coefficient"] for row in shown_table(table, "").values()]))
    return found


def scores_tie(driver):
    """Whether an error of 1e-5 in an SVM's scores, or of far less in others', could matter."""
    model_view = driver.widget._renderer.model_views[0]
    fit, near = model_view.fit, 1e-5 if model_view.fit.machines else 1e-8
    features, rival = fit.pipeline.model_input(fit.data.inputs), np.sort(fit.scores)[:, -2:]
    gaps = [np.diff(rival), *(machine.scores(features) for machine in fit.machines.values())]
    own, is_positive = model_view.ranking.scores, fit.data.y == model_view.positive
    if model_view.threshold is not None:
        gaps.append(own - model_view.threshold)
    is_elsewhere = (features[is_positive, None] != features[~is_positive]).any(axis=2)
    ranks = (own[is_positive, None] - own[~is_positive])[is_elsewhere]
    return any((abs(gap) < near).any() for gap in gaps), (abs(ranks) < near).any()


def compare(case, output):
    """Returns how many numbers were compared, and those that differ with no note to say why."""
    markup, pairs = case.driver.state["markup"], []
    _, of_model, *of_curve = output.split("\n\n")
    for section in (of_model, *of_curve):
        notes = _notes(section)
        assert all(note in unescape(markup) for note in notes)
        assert all(line.startswith(DIFFER) for line in section.splitlines()[1 : 1 + len(notes)])
    assert ("numbers may differ" in markup) == (DIFFER in output)
    assert bool(of_curve) == ("Cross-validation's" in unescape(markup))
    if "There is no fit." in of_model:
        assert of_model.partition("There is no fit. ")[2].strip() in unescape(markup)
    elif _notes(of_model) <= NARROW:
        pairs += _of_model(case, of_model)
    if of_curve and _notes(of_curve[0]) <= NARROW:
        pairs += _of_curve(case, of_curve[0])
    assert "nan" not in output.split()
    return len(pairs), [pair[:3] for pair in pairs if not pair[3]]


def assert_scripts_agree(cases, printouts):
    n_compared = 0
    for index, (case, (output, warnings)) in enumerate(zip(cases, printouts, strict=True)):
        count, differences = compare(case, output)
        assert (differences, warnings) == ([], []), f"case {index}"
        n_compared += count > 0
    assert n_compared >= len(cases) / 2, "notes excuse too much"


def _notes(section):
    return set(re.findall(f"^{DIFFER}(.*)", section, re.MULTILINE))


def _of_model(case, section):
    """Each number's name, its text on screen and as printed, and whether they agree."""
    markup, notes = case.driver.state["markup"], _notes(section)
    is_svm = caveats.ROUNDED_SVM in notes
    printed = dict(re.findall("^((?:Training|Test|Support) .*?): (.*)", section, re.MULTILINE))
    classes_tie, ranks_tie = scores_tie(case.driver) if notes else (False, False)
    for name, shown in measures_on_screen(markup).items():
        if name == "Support vectors":
            is_excused = _has_idle_row_on_a_margin(case.driver)
        else:
            is_excused = "log loss" not in name and (ranks_tie if "AUC" in name else classes_tie)
        if not is_excused:
            yield name, shown, printed.get(name), shown == printed.get(name)
    if case.settings.get("features", "none") != "none":
        return
    equations = dict(re.findall("^(.*) =\n((?:    .*\n?)+)", section, re.MULTILINE))
    for name, numbers in equations_on_screen(markup):
        for shown, line in zip(numbers, equations[name].splitlines(), strict=True):
            value = line.split()[0]
            noise = abs(number(shown) - number(value)) < (1e-5 if is_svm else 1e-9)
            # Half a digit is what rounding the longer text to the shorter can take away.
            is_same = last_digits_apart(shown, value) <= (1 if is_svm else 0.5)
            yield name, shown, value, is_same or noise


def _has_idle_row_on_a_margin(driver):
    for machine in driver.widget._renderer.model_views[0].fit.machines.values():
        on_margin = abs(machine.margins - 1) < 1e-5
        if (machine.alpha[on_margin] < 1e-3 * machine.costs[on_margin]).any():
            return True
    return False


def _of_curve(case, section):
    notes, curve = _notes(section), case.driver.results["cross_validation"]
    printed = re.findall(r"^.* at \w+ = (.*): (.*)", section, re.MULTILINE)
    assert [float(value) for value, _ in printed] == curve["values"]
    if caveats.TIES in notes and curve["scoring"] != "neg_log_loss":
        return
    if caveats.SVM_CURVE in notes:
        if case.driver.widget.data().source.categories:  # Rows tie.
            return
        printed = printed[6:8]  # Such as C = 1 and 3.2.
    else:
        said = section.strip().splitlines()[-1]
        yield "sentence", case.driver.view.message, said, said in case.driver.view.message
    # The chart has no text, so its points are taken from the results.
    points = dict(zip(curve["values"], curve["score"], strict=True))
    for value, text in printed:
        score = points[float(value)]
        drawn = 100 * (1 - score) if curve["scoring"] == "accuracy" else abs(score)
        yield value, drawn, text, last_digits_apart(f"{drawn:.9f}", text) <= 0.501
