"""Every check takes any right answer, and says what is wrong with a wrong one."""

import re

import pytest

from support.cells import parse_cell, run, shipped_cells, text_of

CELLS = {name: parse_cell(text) for name, text in shipped_cells()}
PASSES = None
FOLDS = "cross_val_score(model, X, y, cv=5).mean()"
SHUFFLED = "__import__('boundarylab').KFold(5, shuffle=True, random_state={})"
FIFTHS = "[(np.flatnonzero(np.arange(80) % 5 != k), np.arange(k, 80, 5)) for k in range(5)]"
ONE_SPLIT = (
    "(lambda a, b, c, d: model.fit(a, c).score(b, d))"
    "(*__import__('boundarylab').train_test_split(X, y, test_size={}, random_state=0))"
)
SCALED = "(test - mean) / spread"
# For each exercise: a part of its solution, what is typed in its place, and what is then said.
ANSWERS = {
    "training-loop": {
        "w = w - rate * (p - y) @ X / len(y)": {
            "w -= rate * X.T @ (p - y) / len(X)": PASSES,
            "w = w + rate * np.mean([(k - q) * x for x, k, q in zip(X, y, p)], axis=0)": PASSES,
            "w = w": "w does not change yet",
            "w = w + rate * (p - y) @ X / len(y)": "w steps uphill",
            "w = w - rate * (p - y) @ X": "w steps by the sum",
            "w = w - (p - y) @ X / len(y)": "Multiply it by the rate",
            "w = w - rate * (p - y).mean()": "in one step on five points",
        },
        "b = b - rate * (p - y).mean()": {"b = b": "b does not change yet"},
        "np.array([-1.0, 1.0]), 0.0": {"np.zeros(2), 0": PASSES},
        "range(steps)": {"range(min(steps, 1))": "after ten steps"},
    },
    "own-feature": {
        "return x1**2 + (4 * x2) ** 2": {
            "return (x1**2 + 16 * x2**2) ** 0.5": PASSES,
            "return -abs(x1) - abs(4 * x2)": PASSES,
            "return x1 * x2": "No plane parts the classes yet",
            "return 1": "the same for every point",
            "return x1^2 + (4 * x2)^2": r"`\^` is not a power",
            "x1**2 + (4 * x2) ** 2": "Put `return` in front",
        }
    },
    "stable-softmax": {
        "np.exp(z - z.max())": {
            "np.exp(z - max(z) + 1)": PASSES,
            "np.exp(z - np.logaddexp.reduce(z))": PASSES,
            "np.exp(z - 1000)": r"softmax\(\[0, 1\]\)\nGot:    \[nan",
            "np.exp(z - z.mean())": r"softmax\(\[-2000, 0, 2000\]\)",
            "np.exp(z / z.max())": "Wanted",
        }
    },
    "write-naive-bayes": {
        "prior * first * second": {
            "np.exp(np.log(first) + np.log(second)) * prior": PASSES,
            "np.prod([first, second], axis=0) * prior": PASSES,
            "prior * first": "Use X",
            "first * second": "with a prior of 0.25",
            "prior * (first + second)": "Wanted",
        }
    },
    "measured-slope": {
        "(f(z + nudge) - f(z - nudge)) / (2 * h)": {
            "(f(z + nudge) - f(z)) / h": PASSES,
            "(f(z) - f(z - nudge)) / h": PASSES,
            "(f(z + nudge) - f(z - nudge)) / h": "four slopes",
            "(softmax(z) - np.eye(len(z))[2 % len(z)])[j]": r"slope of z\[0\]\*\*2",
        }
    },
    "classify-by-score": {
        "w @ x + b": {
            "w[0] * x[0] + w[1] * x[1] + b": PASSES,
            "sum(w * x) + b": PASSES,
            "w @ x": r"score\(\[68, 174\]\)",
        },
        "score(x) > 0": {"score(x) >= 1": "a score of 0.1311 means 'rower'"},
    },
    "keep-support-vectors": {
        "keep = full.support_": {
            "keep = list(full.support_)[::-1]": PASSES,
            "keep = abs(full.decision_function(X)) < 1.001": PASSES,
            "keep = np.arange(40)": "the same line, but from 40 points",
        },
        "small.fit(X[keep], y[keep])": {"keep = np.arange(2); small = full": "give another line"},
    },
    "slack-and-objective": {
        "np.maximum(0, 1 - y * (X @ w + b))": {
            "(1 - y * (X @ w + b)).clip(0)": PASSES,
            "np.array([max(0, 1 - k * (x @ w + b)) for x, k in zip(X, y)])": PASSES,
            "1 - y * (X @ w + b)": "slack for four points",
        },
        "w @ w / 2": {"np.linalg.norm(w) / 2": "the objective for those points"},
    },
    "choose-c": {
        FOLDS: {
            **{FOLDS.replace("5", SHUFFLED.format(seed)): PASSES for seed in range(8)},
            FOLDS.replace("5", SHUFFLED.format(None)): PASSES,
            FOLDS.replace("5", FIFTHS): PASSES,
            f"1 - {FOLDS}": "look like accuracies",
            FOLDS.replace("5", "__import__('boundarylab').KFold(5)"): PASSES,
            FOLDS.replace(".mean()", "[0]"): "not the mean",
            FOLDS.replace(".mean()", ".max()"): "not the mean",
            FOLDS.replace("5", "2"): "fitted 2 times, to 40 of the 80",
            FOLDS.replace("5", SHUFFLED.format(0).replace("5", "2")): "fitted 2 times",
            FOLDS.replace("5", "10"): "fitted 10 times, to 72 of the 80",
            **{ONE_SPLIT.format(size): "fitted once" for size in (0.2, 0.25, 0.5)},
            f"np.mean([{ONE_SPLIT.format(0.2)} for _ in range(5)])": "held out exactly once",
            FOLDS.replace(".mean()", ""): r"put `\.mean\(\)` after it",
        },
        "np.argmin(errors)": {"np.argmax(errors)": "does not have the lowest"},
    },
    "pointed-kernel": {
        "np.exp(-distances)": {
            "np.e ** -np.linalg.norm(gaps, axis=-1)": PASSES,
            "1 / np.exp(np.hypot(gaps[..., 0], gaps[..., 1]))": PASSES,
            "np.exp(-distances**2)": "That is the RBF kernel",
            "np.exp(distances)": "should fade",
            "np.exp(-abs(gaps).sum(axis=2))": "Wanted",
            "np.exp(-np.linalg.norm(gaps))": "one value for each",
        }
    },
    "baseline": {
        "max(share, 1 - share)": {
            "share if share > 0.5 else 1 - share": PASSES,
            "max(y.sum(), (~y).sum()) / len(y)": PASSES,
            "1 - share": "7 of them True",
            "0.63": "1 of them True",
        }
    },
    "standardise": {
        SCALED: {
            "(test - train.mean(0)) / train.std(0, ddof=1)": PASSES,
            "__import__('boundarylab').StandardScaler().fit(train).transform(test)": PASSES,
            "test - mean": "the test rows",
            "(test - mean) / test.std(axis=0)": "the test rows",
        },
        "return new_train, new_test": {"return new_train, new_train": "The shape is"},
    },
    "precision-and-recall": {
        "found / (found + missed)": {
            "found / truth.sum()": PASSES,
            "called[truth].mean()": PASSES,
            "found / len(truth)": "3 found, 1 missed and 2 false alarms",
        },
        "return precision, recall": {"return recall, precision": "changed places"},
    },
    "decide": {
        "p > alarm_cost / (alarm_cost + miss_cost)": {
            "p * miss_cost > (1 - p) * alarm_cost": PASSES,
            "p / (1 - p + 1e-12) >= alarm_cost / miss_cost": PASSES,
            "p > 0.1": "miss_cost=1, alarm_cost=3",
            "p > alarm_cost / miss_cost": "miss_cost=9, alarm_cost=1",
        }
    },
}


def test_every_exercise_is_tried_with_several_of_both():
    assert {name for name, cell in CELLS.items() if cell.check} == set(ANSWERS)
    for parts in ANSWERS.values():
        said = [words for answers in parts.values() for words in answers.values()]
        assert 2 <= said.count(PASSES) <= len(said) - 2


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "part", "typed", "words"),
    [
        pytest.param(name, part, typed, words, id=f"{name}: {typed}")
        for name, parts in ANSWERS.items()
        for part, answers in parts.items()
        for typed, words in answers.items()
    ],
)
def test_an_answer(name, part, typed, words):
    assert CELLS[name].solution.count(part) == 1
    sent = run(CELLS[name].solution.replace(part, typed), CELLS[name].check)
    said = "\n".join(text for kind, text, _ in sent if kind != "figure")
    assert bool(text_of(sent, "passed")) == (words is PASSES), said
    assert re.search(words or "", said), said


def test_too_high_a_rate_never_settles_the_readers_line():
    code = CELLS["training-loop"].solution.partition("explore(Mine")[0]
    exec(code, own := {})
    for rate, settles in ((5, True), (100, False)):
        a, b = (own["train"](own["data"].X, own["data"].y, n, rate)[0] for n in (99, 100))
        assert (abs(a - b).max() < 0.01) == settles


def test_the_third_lessons_prose_quotes_its_cells():
    printed = text_of(run(CELLS["coefficients"].starter), "stdout")
    assert round(float(re.search(r"Accuracy: (.*)%", printed)[1])) == 98
    assert " 1.24  odds × 3.5" in printed
    counts = "for c in called, p > 0.5: print((y_test & ~c).sum(), (c & ~y_test).sum())"
    code = f"{CELLS['decide'].solution}\nprint(y_test.sum(), len(y_test))\n{counts}"
    assert text_of(run(code), "stdout").split()[-6:] == ["53", "143", "0", "11", "2", "0"]
