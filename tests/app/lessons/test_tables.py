"""A lesson's figure takes a teacher's table, and says whatever it could not use."""

import json
import re
from html import unescape

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from boundarylab.lessons.series import Series
from boundarylab.widgets.catalog import NAMES
from support.drive import Driver
from support.lessons import steps_in

CANNOT = ("descent", "hyperplane", "softmax", "losses", "variance", "cross-validation", "quiz")
OURS = r"(?i)penguin|adélie|bird|bill|\bmales?\b|\bmm\b|millimetre|tumour|benign|malignant|radius"
rng = np.random.default_rng(0)
INCOME, RATIO = rng.normal(52_000, 14_000, 40).round(), rng.normal(0.03, 0.01, 40).round(5)
LATE = (RATIO - 0.03) / 0.01 - (INCOME - 52_000) / 9_000 + rng.logistic(size=40) > 0
LOANS = "name,income,ratio,town,late\n" + "".join(
    f"Secret {row},{INCOME[row]:.0f},{RATIO[row]},{'PQR'[row % 3]},{'Yes' if LATE[row] else 'No'}\n"
    for row in range(40)
)


def built(folder, attributes, table=LOANS, steps=""):
    (folder / "loans.csv").write_text(table)
    tag = f"<boundary-lab\n  {attributes}></boundary-lab>"
    (folder / "week.md").write_text(f"# T\n\nLede.\n\n::: figure C\n{tag}\n\n{steps}\n:::\n")
    return Series.read(folder)


def said(series):
    return [(r.line, r.is_mistake, r.text) for r in series.readings[0].report.remarks]


def figure(folder, widget, more='label="late"', table=LOANS):
    series = built(folder, f'widget="{widget}" files="loans.csv" {more}', table)
    assert not any(is_mistake for _, is_mistake, _ in said(series)), said(series)
    settings = re.search(r' settings="(.*?)"', series.lessons[0].body)[1]
    return Driver(widget, **json.loads(unescape(settings)))


@pytest.mark.parametrize("widget", NAMES)
def test_a_widget_shows_the_columns_in_use_and_no_more_or_says_that_it_cannot(tmp_path, widget):
    label = "town" if widget == "multiclass" else "late"
    series = built(tmp_path, f'widget="{widget}" files="loans.csv" label="{label}"')
    if widget in CANNOT:
        ((line, is_mistake, text),) = said(series)
        assert (line, is_mistake, "cannot take data" in text) == (6, True, True)
        return
    body, columns = series.lessons[0].body, ["income"]
    columns += ["ratio"] * (widget not in ("sigmoid", "threshold"))
    assert (said(series), series.files, "Secret" in body) == ([], {}, False)
    assert series.listing().endswith(f"of loans.csv, within a page: {', '.join(columns)}, {label}")
    results = figure(tmp_path, widget, f'label="{label}"').results
    assert results.get("n", 40) == (30 if widget == "compare" else 40)


@pytest.mark.parametrize(("column", "x"), [("income", INCOME), ("ratio", RATIO)])
def test_the_sigmoid_fits_in_the_teachers_units_within_its_sliders(tmp_path, column, x):
    sigmoid = figure(tmp_path, "sigmoid", f'label="late" columns="{column}"')
    assert sigmoid.results["loss"] > sigmoid.results["lowest_loss"] + 0.005
    sigmoid.press("fit")
    z = (x[:, None] - x.mean()) / x.std()
    peer = LogisticRegression(C=1e12, tol=1e-12).fit(z, LATE)
    assert sigmoid.results["w"] == pytest.approx(peer.coef_[0, 0] / x.std(), rel=1e-5)
    assert sigmoid.results["loss"] == pytest.approx(metrics.log_loss(LATE, peer.predict_proba(z)))
    sliders = re.findall(
        r'min="(.*?)" max="(.*?)" step="(.*?)" value="(.*?)"', sigmoid.state["markup"]
    )
    assert len(sliders) == 3
    for low, high, step, value in np.array(sliders, dtype=float):
        assert 0.1 < (value - low) / (high - low) < 0.9
        assert 50 < (high - low) / step < 500
    for axis in ("probability", "odds", "log-odds"):
        sigmoid.set(axis=axis)
        assert not re.search(OURS, sigmoid.state["markup"] + str(sigmoid.state["handles"]))
        assert f"{axis} of late = Yes" in sigmoid.state["markup"]
    sigmoid.drag("midpoint", 0, (x.mean(), 0))
    assert sigmoid.widget.midpoint == pytest.approx(x.mean(), abs=x.std() / 50)
    assert "must be a number from" in sigmoid.refusal(new_x=41)


@pytest.mark.parametrize("columns", ["income,ratio", "ratio, income"])
def test_the_decision_figure_counts_the_teachers_rows(tmp_path, columns):
    decision = figure(tmp_path, "decision", f'label="late" columns="{columns}" classes="Yes,No"')
    X = np.column_stack([INCOME / 1e4, RATIO * 100])
    p = LogisticRegression(C=1e12, tol=1e-12).fit(X, ~LATE).predict_proba(X)[:, 1]
    assert decision.results["auc"] == pytest.approx(metrics.roc_auc_score(~LATE, p))
    counts = [label.text for label in decision.view.plots[2].labels if label.text.isdigit()]
    (cleared, alarms), (misses, found) = metrics.confusion_matrix(~LATE, p > 0.5)
    assert counts == list(map(str, (found, misses, alarms, cleared)))
    assert not re.search(OURS, decision.state["markup"] + str(decision.view.plots))
    decision.set(threshold=0.3)
    decision.drag("boundary", 0, decision.place("boundary"))
    assert decision.widget.threshold == pytest.approx(0.3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("widget", ["sigmoid", "decision"])
def test_classes_that_do_not_overlap_are_drawn_and_said_to_be_so(tmp_path, widget):
    table = "a,b,late\n" + "".join(f"{n / 4},{n * n % 7},{int(n > 5)}\n" for n in range(12))
    assert re.search(
        "do not overlap|A line parts", figure(tmp_path, widget, table=table).view.message
    )


def test_the_playground_takes_text_and_many_columns(tmp_path):
    more = 'label="late" columns="ratio,income,town" classes="Yes,No"'
    playground = figure(tmp_path, "playground", more).widget
    assert (playground.inputs, playground.x) == (["ratio", "income", "town"], "ratio")
    assert playground.data().class_names[playground.positive] == "No"
    assert playground.data().X[:, 0].tolist() == RATIO.tolist()


def test_large_values_are_standardised_and_the_axes_say_so(tmp_path):
    series = built(tmp_path, 'widget="line" files="loans.csv" label="late"')
    assert re.search(r'hide="[^"]*dataset[^"]*resample', series.lessons[0].body)
    sample = figure(tmp_path, "line").widget.sample()
    assert sample.feature_names == ["income, standardised", "ratio, standardised"]
    assert sample.X[:, 0] == pytest.approx((INCOME - INCOME.mean()) / INCOME.std(), abs=1e-6)


def test_compare_is_tested_on_the_teachers_rows(tmp_path):
    compare = figure(tmp_path, "compare")
    train, test = np.array(compare.widget.points), np.array(compare.widget.test_points)
    assert len({*map(tuple, train), *map(tuple, test)}) == 40
    peer = LogisticRegression(tol=1e-9).fit(train[:, :2], train[:, 2])
    error = 1 - peer.score(test[:, :2], test[:, 2])
    assert compare.results["test_errors"]["logistic"] == pytest.approx(error)


def test_steps_and_goals_run_on_the_table(tmp_path):
    names = """settings='{"class_names": ["prompt", "late"]}'"""
    steps = "@task until recall >= 0.99\nFind them all.\n\n@answer threshold=0.001\nLow."
    series = built(
        tmp_path, f'widget="decision" files="loans.csv" label="late" {names}', steps=steps
    )
    (step,) = steps_in(series.lessons[0].body)
    assert said(series) == []
    assert step.answered().results["n"] == 40
    assert "probability of late<" in step.figure().state["markup"]


@pytest.mark.parametrize(
    ("attributes", "words"),
    [
        ('files="loan.csv"', "There is no file loan.csv"),
        ('files="marks.csv"', "kept private"),
        ('files="../loans.csv"', "There is no file"),
        ('files="loans.csv,marks.csv"', "from one file"),
        ('label="late"', "from one file"),
        ('files="loans.csv" label="lat"', "no column “lat”. There are: name, income"),
        ('files="loans.csv" label="town"', 'P, Q, R. Choose some, as in classes="P,Q"'),
        ('files="loans.csv" label="late" classes="no,Yes"', "no class “no”. It has: No, Yes"),
        ('files="loans.csv" label="late" columns="income,town"', "“town” holds text"),
        ('files="loans.csv" label="late" columns="income"', "2 columns of numbers, and not 1"),
        ('files="loans.csv" label="late" columns="income,late"', "is the label"),
        ('files="loans.csv" label="late" columns="income,income"', "a name twice"),
        ("""files="loans.csv" reading='{"sep": ";"}'""", "read_table's arguments: header"),
        ("""files="loans.csv" label="late" settings='{"points": []}'""", "not both"),
        ('files="long.csv" label="late"', "at most 100 rows, and not 120"),
        ('files="flat.csv" label="late"', "same value in every row"),
        ('files="empty.csv"', "empty.csv: The file is empty"),
    ],
)  # fmt: skip
def test_a_mistake_is_named_once_by_its_line(tmp_path, attributes, words):
    files = {"marks.csv": LOANS, "private.txt": "marks.csv", "empty.csv": ""}
    files["long.csv"] = LOANS + LOANS.partition("\n")[2] * 2
    files["flat.csv"] = "a,b,late\n1.5,2,No\n1.5,3,Yes\n1.5,7,No\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    steps = "@task until n = 40\nA goal that only the table could meet.\n\n@answer C=2\nSo."
    ((line, is_mistake, text),) = said(
        built(tmp_path, f'widget="solver" {attributes}', steps=steps)
    )
    assert (line, is_mistake) == (6, True)
    assert words in text


@pytest.mark.parametrize(
    ("attributes", "table", "words"),
    [
        ('label="late"', LOANS + "X,,0.1,P,No\n", "1 row left out: 1 with no value"),
        ('label="town" classes="P,R"', LOANS, "13 rows of other classes left out"),
        ("", LOANS, "“late” is taken for the label, but it could be “town”"),
        ('label="late" columns="id,b"', "id,b,late\n1,5,No\n2,3,Yes\n3,4,No\n", "“id” looks like"),
    ],
)  # fmt: skip
def test_what_is_left_out_or_guessed_is_a_warning(tmp_path, attributes, table, words):
    ((line, is_mistake, text),) = said(
        built(tmp_path, f'widget="line" files="loans.csv" {attributes}', table)
    )
    assert (line, is_mistake) == (6, False)
    assert text.startswith(f"loans.csv: {words}")


def test_a_number_in_doubt_is_settled_by_reading(tmp_path):
    table = "a;late\n1.250;No\n2.500;Yes\n3.750;No\n950;Yes\n"
    ((_, is_mistake, text),) = said(built(tmp_path, 'widget="sigmoid" files="loans.csv"', table))
    assert is_mistake
    assert "goes in reading=" in text
    sigmoid = figure(tmp_path, "sigmoid", """reading='{"decimal": ","}'""", table)
    assert sigmoid.widget.points[0] == [1250, 0]


@pytest.mark.parametrize("widget", ["sigmoid", "decision"])
def test_a_long_table_is_fitted_whole_and_says_how_much_is_drawn(tmp_path, widget):
    table = LOANS + LOANS.partition("\n")[2] * 51
    long, short = (figure(tmp_path, widget, table=each) for each in (table, LOANS))
    assert "2,000 of 2,080" in long.view.plots[0].title
    name = "lowest_loss" if widget == "sigmoid" else "auc"
    assert long.results[name] == pytest.approx(short.results[name])
