"""What a teacher's `::: figure` gives, and what they are told when it is wrong."""

import re

import pytest

from boundarylab.figure import text
from boundarylab.lessons.goals import is_met, parse_goal
from boundarylab.lessons.reading import read_lesson
from boundarylab.toolchain.tools import BuildError
from boundarylab.widgets.catalog import NAMES
from support.drive import Driver
from support.lessons import steps_in

TAG = '<boundary-lab id="cost" widget="soft-margin"></boundary-lab>'
FIGURE = f"""::: figure Slack, at a cost $C$.
{TAG}

@step show=band
Here is [a band](mark:dashes).

@step C=10 show=slack,C
It is [wide](set:C=0.05&selected=3) when $\\mark{{accent}}{{\\xi}}$ is cheap.

@working show=formula
Both terms.

@task hide=slack until n_support >= 30 and C < 1
Reach 30.

@answer C=0.03
A low cost.
:::
"""


def built(folder, source):
    path = folder / "week-1.md"
    path.write_text(f"# Title\n\nLede.\n\n{source}", encoding="utf-8")
    return str(read_lesson(path).body)


def hidden(step):
    return re.search('data-hide="(.*?)"', step.html)[1].split()


def test_each_step_adds_to_the_last(tmp_path):
    first, second, task = steps = steps_in(built(tmp_path, FIGURE))
    assert [step.settings["C"] for step in steps] == [1, 10, 10]
    assert ["slack" in step.settings["omit"] for step in steps] == [True, False, True]
    assert {"C", "formula", "dataset"} <= set(hidden(first))
    assert set(hidden(first)) - set(hidden(second)) == {"C"}
    assert second.phrase("wide") == {"C": 0.05, "selected": 3}
    assert task.goal == [["n_support", ">=", 30], ["C", "<", 1]]
    assert task.answered().widget.C == 0.03


def test_without_show_the_figure_is_whole(tmp_path):
    steps = steps_in(built(tmp_path, f"::: figure\n{TAG}\n\n@step\nOne.\n@step C=2\nTwo.\n:::"))
    assert [(step.words, step.settings["omit"], hidden(step)) for step in steps] == [
        ("One.", [], []),
        ("Two.", [], []),
    ]


def test_a_word_and_a_symbol_share_a_marks_colour(tmp_path):
    html = built(tmp_path, r"[slack](mark:accent), $\mark{accent}{\xi}$ and [B](mark:1)")
    word, symbol, other = re.findall(r'style="--mark:([^";]*)', html)
    assert word == symbol != other


def test_figures_are_numbered_with_steps_or_without(tmp_path):
    (tmp_path / "tree.png").touch()
    html = built(tmp_path, f"::: figure A picture.\n![A tree](tree.png)\n:::\n\n{FIGURE}")
    assert re.findall(r"<b>(Figure \d)\.</b> (\w+)", html) == [
        ("Figure 1", "A"),
        ("Figure 2", "Slack"),
    ]


def test_escaped_or_in_code_a_cue_is_text(tmp_path):
    assert "<p>@step C=1</p>" in built(tmp_path, "\\@step C=1")
    sample = FIGURE.replace("Reach 30.", "```python\n@cache\ndef f(): ...\n```")
    assert "@cache" in steps_in(built(tmp_path, sample))[2].words


def test_windows_line_ends_change_nothing(tmp_path):
    assert built(tmp_path, FIGURE.replace("\n", "\r\n")) == built(tmp_path, FIGURE)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (":::\n", "\n## Next\n", ":5: This figure does not end"),
        (":::\n", f":::\n\n{FIGURE}", "Two figures have id=cost"),
        (TAG, f"{TAG}\n\nWords.", "Before its first @step"),
        ("@step C", "@stop C", ":11: There is no @stop"),
        ("@step show=band", "@answer", ":8: @answer belongs after"),
        ("@step show=band", "@step until C > 1", "Only a @task can have a goal"),
        ("C=10 ", "C=10 C=3 ", "Write each option once"),
        ("C=10 ", "C = 10 ", "no space after a comma or around ="),
        ("show=band", "show=band, slack", "'slack' is not an option"),
        ("show=band\n", "", "start a step's words on the next line"),
        ("set:C=0.05", "set:C = 0.05", ":12: A phrase has no spaces"),
        ("C=10 ", "c=10 ", ":11: .*'c'. The settings are"),
        ("C=10 ", "C=-1 ", ":11: .*C"),
        ("show=band", "show=bands", "no 'bands' to show or hide. Choose from: band"),
        ("set:C=0.05", "set:C=cheap", ":12: .*C"),
        ("mark:dashes", "mark:red", ":9: There is no mark called 'red'"),
        ("n_support >= 30", "support_n >= 30", "no result or setting called 'support_n'"),
        ("n_support >= 30", "n_support is large", "written as in"),
        (">= 30", "= many", ":17: n_support is a number, and many is not"),
        ("C < 1", "dataset = blbos", ":17: dataset is never blbos. Choose from: .*blobs"),
        ("C < 1", "labels = True", ":17: labels is true or false"),
        (">= 30", ">= many", "needs a number"),
        (">= 30 and C < 1", ">= 3", "met before the reader has done anything"),
        ("@answer C=0.03", "@if spots != null", ":20: .*no result or setting called 'spots'"),
        ("@answer C=0.03", "@if", ":20: .*written as in"),
        ("@answer C=0.03", "@answer C=3", ":20: This answer does not meet"),
        (":::\n", ":::\n\n[a](set:C=1)", "only from a step"),
        ("@step ", "@step remember ", "One step of a figure can remember"),
    ],
)
def test_a_slip_stops_the_build_with_its_line_and_cause(tmp_path, right, wrong, message):
    with pytest.raises(BuildError, match=f"week-1.md.*{message}"):
        built(tmp_path, FIGURE.replace(right, wrong))


def test_every_slip_in_a_figure_is_reported_and_none_that_only_follows_from_one(tmp_path):
    wrong = FIGURE.replace("show=band", "show=bands").replace("set:C=0.05", "set:c=1")
    with pytest.raises(BuildError) as caught:
        built(tmp_path, wrong.replace("C=10 ", "C=-1 ").replace("n_support", "supports"))
    assert re.findall(r"week-1\.md:(\d+)", str(caught.value)) == ["8", "11", "12", "17"]


def test_a_goal_is_judged_on_the_digits_shown_and_the_result_stays_exact():
    figure = Driver("decision", threshold=0.15)
    assert "95.0%" in [readout.value for readout in figure.view.readouts]
    assert figure.results["recall"] == 151 / 159 < 0.95
    assert is_met(parse_goal("recall >= 0.95"), figure.widget)
    assert not is_met(parse_goal("recall < 0.95"), figure.widget)


def test_shown_numbers_are_read_back():
    shown = ["95.0%", "−0.07", "1,250", "2.2×10⁻¹²⁶", "sealed", "∞", "3 of 40", "nan"]
    assert list(map(text.read, shown)) == [0.95, -0.07, 1250, 2.2e-126, None, None, None, None]


@pytest.mark.parametrize("name", NAMES)
def test_a_readout_names_the_result_that_it_rounds(name):
    figure = Driver(name)
    for _, value, path in filter(lambda readout: readout.result, figure.view.readouts):
        exact = figure.results
        for part in path.split("."):
            exact = exact[part]
        if exact is not None:
            assert text.read(value) == pytest.approx(exact, rel=0.01, abs=0.006), path
