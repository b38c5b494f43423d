"""Each figure of the lesson on margins, handled as a reader would, bears out the lesson."""

import numpy as np
import pytest
from playwright.sync_api import expect

from support.browsers import IN_PLACE
from support.figures import Figure


def test_an_outlier_moves_a_hard_threshold_more_than_a_soft_one(figure):
    fig = figure("threshold")
    fig.drag("guess", 0, to=(5, -1.15))
    assert fig.results["guess_margin"] == pytest.approx(fig.results["margin"], abs=0.05)
    fig.drag("point", 4, to=(4, 0))
    assert fig.results["threshold"] == pytest.approx(5.5, abs=0.05)
    fig.toggle("outlier")
    assert fig.results["threshold"] == pytest.approx(6.7)
    fig.drag("outlier", 0, to=(7.3, 0))
    assert fig.results["threshold"] is None
    fig.choose("margin", "Soft")
    assert 5 < fig.results["threshold"] < 6.2


def test_a_band_placed_by_hand_widens_towards_the_widest(figure):
    fig = figure("margin")
    before = fig.results["share_of_widest"]
    x, y = fig.place("shift", 0)
    fig.drag("turn", 0, to=(x - 5.4, y + 8.4))
    turned = fig.results["share_of_widest"]
    fig.drag("shift", 0, to=(71.7, 173.4))
    assert before < turned < 0.95 < fig.results["share_of_widest"] < 1
    yours = fig.results["margin"]
    fig.toggle("reveal")
    assert fig.results["margin"] > yours


@pytest.mark.journey
def test_only_support_vectors_move_the_line(figure):
    fig = figure("margin", reveal=True)
    before = fig.results
    runner = next(item for item in range(0, 24, 2) if item not in before["support"])
    fig.drag("point", runner, to=(52, 180))
    assert fig.settings["points"][runner][:2] == pytest.approx([52, 180], abs=0.3)
    assert fig.results["w"] == pytest.approx(before["w"])
    fig.drag("point", runner, to=(66, 180))
    assert runner in fig.results["support"]
    assert fig.results["margin"] < before["margin"]
    fig.drag("point", runner, to=(83, 183))
    assert not fig.results["separable"]


def test_the_sign_of_the_score_classifies_a_new_point(figure):
    fig = figure("margin", reveal=True)
    assert fig.results["new_class"] == "runner"
    fig.type("new_x", 85)
    results = fig.results
    assert results["new_score"] == pytest.approx(np.dot(results["w"], (85, 174)) + results["b"])
    assert results["new_class"] == "rower"
    fig.drag("new", 0, to=(55, 180))
    assert fig.results["new_class"] == "runner"


def test_a_low_cost_buys_a_wide_band_with_slack(figure):
    fig = figure("soft-margin")
    before = fig.results
    worst = int(np.argmax(before["slack"]))
    fig.tap(fig.place("point", worst))
    assert fig.results["case"] == "misclassified"
    fig.slide("C", 0.1)
    assert fig.results["margin_width"] > before["margin_width"]
    assert sum(fig.results["slack"]) > sum(before["slack"])


def test_softening_trades_variance_for_bias(figure):
    fig = figure("variance")
    fig.press("Draw new samples")
    results = fig.results
    assert fig.settings["seed"] == 1
    assert results["no_hard_margin"] > 0
    assert results["soft"]["variance"] < results["hard"]["variance"]
    fig.slide("C", 0.02)
    assert fig.results["soft"]["bias"] > 3 * results["soft"]["bias"]


def test_cross_validation_beats_training_error_on_the_test_set(figure):
    fig = figure("cross-validation", C=0.01)
    stops = []
    for _ in fig.results["costs"]:
        stops.append(fig.settings["C"])
        fig.control("C").locator("input").press("ArrowRight")
    assert stops == fig.results["costs"]

    fig = figure("cross-validation")
    overfitted = fig.results
    fig.tap((np.log10(overfitted["best_C"]), 22))
    assert fig.settings["C"] == overfitted["best_C"]
    assert fig.results["train_error"] > overfitted["train_error"]
    fig.choose("fold", "2")
    assert fig.settings["fold"] == 2
    assert fig.results["test_error"] is None
    fig.press("Open the test set")
    chosen = fig.results["test_error"]
    fig.drag("C", 0, to=(5, 12))
    assert fig.results["test_error"] > chosen


def test_a_kernel_parts_the_ring(figure):
    fig = figure("kernel")
    fig.choose("dataset", "Ring")
    fig.choose("kernel", "Linear")
    assert fig.results["train_error"] > 0.2
    fig.choose("kernel", "Polynomial")
    assert fig.results["train_error"] == 0
    fig.drag("new", 0, to=(0, 0))
    assert fig.results["new_class"] == "A"
    fig.choose("kernel", "RBF")
    usual = fig.results
    fig.slide("gamma", 0.98)
    assert fig.results["n_support"] > 3 * usual["n_support"]


def test_the_quiz_gives_it_to_the_simplest_good_fit(figure):
    fig = figure("quiz", seed=6)
    verdicts = []
    for _ in range(4):
        assert fig.results["verdict"] is None
        fig.press("Support vector classifier")
        errors = {name: e for name, e in fig.results["errors"].items() if e is not None}
        good = [name for name in errors if errors[name] <= min(errors.values()) + 0.02]
        assert fig.results["verdict"] == good[0]
        verdicts.append(good[0])
        fig.press("Next question")
    assert verdicts == ["kernel", "maximal", "maximal", "soft"]
    assert fig.results["score"] == {"right": 1, "wrong": 3}


def test_a_task_that_cannot_be_met_says_why(page, site):
    def last_task(lesson, name):
        page.goto(f"{site}lessons/{lesson}.html")
        block = page.locator(".staged", has=page.locator(f"#{name}"))
        block.evaluate("block => block.scrollIntoView()")
        fig, task = Figure(page.locator(f"#{name}")).wait(), block.locator(".task").last
        while task.get_attribute("aria-current") is None:
            block.get_by_role("button", name="Next").click(**IN_PLACE)
        fig.get()
        return fig, task.locator("[data-if]:visible"), task.locator(".verdict")

    fig, note, verdict = last_task("tuning", "folds")
    fig.press("Open the test set", **IN_PLACE)
    expect(note).to_contain_text("over one standard error above the lowest")
    fig.set(C=10)
    expect(note).to_contain_text("after opening the test set")
    fig.press("New sample", **IN_PLACE)
    expect(note).to_have_count(0)

    fig, note, verdict = last_task("kernels", "three-kernels")
    fig.drag("point", 0, to=(0, 0))
    expect(note).to_contain_text("You moved a point")
    fig.press("Reset", **IN_PLACE)
    fig.set(gamma=60)
    expect(verdict).to_have_text("✓ Done")
