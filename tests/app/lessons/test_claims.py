"""Each test quotes a step of a lesson, and holds its figure to those words."""

import math

import numpy as np
import pytest

from boundarylab import load_table
from boundarylab.figure.page.player import final_view
from support.drive import Driver
from support.lessons import LESSONS, body, saying, steps_in

SEEDS = range(20)


def over_seeds(step, **settings):
    figure = step.figure()
    return [figure.set(seed=seed, **settings) for seed in SEEDS]


def test_every_task_has_a_goal_and_an_answer():
    steps = [step for lesson in LESSONS for step in steps_in(body(lesson))]
    tasks = [step for step in steps if 'class="step task"' in step.html]
    assert len(tasks) >= 25
    assert all(task.goal and "<summary>Answer</summary>" in task.html for task in tasks)


class TestBoundaries:
    def test_the_three_bills(self):
        step = saying("a male is unlikely")
        p = [step.figure().set(**step.phrase(f"{mm} mm"))["probability"] for mm in (34, 39, 44)]
        assert p == pytest.approx([0, 0.5, 1], abs=0.01)
        assert step.figure().results["n"] == 146

    def test_the_best_sigmoid(self):
        figure = saying("The midpoint is near 38.8 mm and the weight near 0.68").figure()
        figure.press("fit")
        assert round(figure.widget.midpoint, 1) == 38.8
        assert round(figure.widget.weight, 2) == 0.68

    def test_a_millimetre_doubles_the_odds(self):
        step = saying("which here is about 2")
        odds = [step.figure().set(**step.phrase(x))["odds"] for x in ("40", "41", "42 mm")]
        assert np.divide(odds[1:], odds[:-1]) == pytest.approx(2, abs=0.05)

    def test_no_step_shows_a_beginner_the_likelihood_of_all_the_birds(self):
        view = saying("The average charge is the loss").figure().view
        assert [readout.label for readout in view.readouts] == ["Loss"]

    def test_far_males_move_the_straight_line_and_not_the_sigmoid(self):
        step = saying("That gets every bird right")
        assert (step.figure().results["mistakes"], step.answered().results["mistakes"]) == (0, 3)
        step = saying("the sigmoid stays where the sexes meet")
        figure = step.figure()
        near, far = (figure.set(**step.phrase(words)) for words in ("back", "out again"))
        assert near == far
        assert far["mistakes"] == 0

    def test_the_standardised_points_are_the_penguins(self):
        table = load_table("penguins")
        sex, X = np.asarray(table["sex"]), [table["bill_length_mm"], table["body_mass_g"]]
        kept = (np.asarray(table["species"]) == "Adelie") & np.isin(sex, ["female", "male"])
        X = np.array(X, dtype=float).T[kept]
        birds = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), sex[kept] == "male"])
        for words in ("This one is poor", "Get the loss below 0.3"):
            for point in saying(words).settings["points"]:
                assert abs(birds - point).max(axis=1).min() < 0.011

    def test_steepness_changes_no_answer(self):
        step = saying("The line stays where it is, and so does every answer")
        before, after = step.figure().results, step.answered().results
        assert after["errors"] == before["errors"]
        assert after["w"] == pytest.approx(2 * np.array(before["w"]))

    def test_the_best_line(self):
        step = saying("The lowest loss is 0.27")
        figure = step.figure()
        figure.press("fit")
        assert round(figure.results["loss"], 2) == 0.27
        assert "(1.9, 3.3)" in step.words
        assert np.round(figure.results["w"], 1).tolist() == [1.9, 3.3]

    def test_steeper_is_always_better_on_separable_points(self):
        step = saying("These classes are linearly separable")
        figure = step.figure()
        path = [
            figure.results,
            *(figure.set(**step.phrase(p)) for p in ("steeper", "steeper still")),
        ]
        assert [results["errors"] for results in path] == [0, 0, 0]
        assert path[0]["loss"] > path[1]["loss"] > path[2]["loss"]

    def test_no_line_helps_on_a_ring(self):
        step = saying("hardly beats 0.69")
        assert min(results["lowest_loss"] for results in over_seeds(step)) > 0.66
        guessing = step.figure().set(**step.phrase("always saying 0.5"))
        assert guessing["loss"] == pytest.approx(math.log(2))

    def test_the_learning_rates(self):
        figure = saying(
            "A rate near 5 does it. At 100, the first step leaps over the valley"
        ).figure()
        assert figure.results["excess_loss"] > 0.01
        assert all(figure.set(learning_rate=rate)["excess_loss"] < 0.01 for rate in (4, 5, 6))
        start, first, *_ = figure.set(learning_rate=100)["losses"]
        assert first > start

    def test_the_pulls_fade_with_good_weights(self):
        step = saying("Here most pull hard")
        figure = step.figure()

        def share_that_pulls_hard():
            scene = figure.view.plots[0]
            (points,), w = scene.marks, figure.results["w"]
            return np.mean((scene.box.from_unit(points.xy) @ w > 0) != points.fill)

        assert share_that_pulls_hard() > 0.75
        figure.set(**step.phrase("With good weights"))
        assert share_that_pulls_hard() < 0.25

    def test_the_goal_the_readout_and_the_message_agree_on_less_than_a_hundredth(self):
        figure, seen = saying("less than 0.01 above the lowest loss").figure(), set()
        for rate in np.linspace(1.5, 2.1, 61).tolist():
            figure.set(learning_rate=rate)
            seen.add(above := float(figure.view.readouts[2].value))
            assert ("less than 0.01" in figure.view.message) == (above < 0.01)
        assert {0.009, 0.01} <= seen

    def test_a_feature_out_of_scale(self):
        step = saying("A rate of 1 bounces from wall to wall")
        assert step.settings["learning_rate"] == 1
        figure = step.figure()
        assert figure.results["rises"] > 10
        crawling = figure.set(**step.phrase("safe rate"))
        assert crawling["rises"] == 0
        assert crawling["excess_loss"] > 0.05
        assert figure.set(**step.phrase("Standardise again"))["excess_loss"] < 0.01


class TestBending:
    def test_a_line_on_the_ring(self):
        results = saying("gets 39 of these 80 points wrong").figure().results
        assert (results["errors"], results["n"]) == (39, 80)

    def test_three_units_are_the_fewest_that_fence_in_the_centre(self):
        figure = saying("Three lines can fence in the centre").figure()
        clean = [units for units in (1, 2, 3, 8) if not figure.set(units=units)["mistakes"]]
        assert clean == [3, 8]
        (scene,) = figure.view.plots
        radii = np.hypot(*scene.box.from_unit(scene.lines[-1].xy).T)
        assert np.nanmax(radii) < 1.2 * np.nanmin(radii)

    def test_the_line_has_the_lowest_test_error_once_the_others_learn_the_noise(self):
        errors = (
            saying("Logistic regression, with its straight line").answered().results["test_errors"]
        )
        assert min(errors, key=errors.get) == "logistic"


class TestSoftmax:
    @staticmethod
    def bars(figure):
        return [float(label.text.replace("−", "-")) for label in figure.view.plots[-1].labels]

    def test_the_probabilities_add_up_as_they_are_shown(self):
        labels = saying("Then divide each by their total").figure().view.plots[2].labels
        assert sum(float(label.text) for label in labels[1::2]) == pytest.approx(1)

    def test_the_bars_tie_on_the_borders(self):
        step = saying("the shadow lies 1.2 along it")
        assert self.bars(step.figure())[0] == 2.4
        step = saying("Colour every place by its highest bar")
        figure = step.figure()
        figure.set(**step.phrase("a border"))
        cat, dog, fox = self.bars(figure)
        assert cat == fox > dog
        assert figure.results["answer"] == "cat or fox"
        figure.set(**step.phrase("the borders meet"))
        assert len(set(self.bars(figure))) == 1

    def test_only_the_differences_between_the_arrows_count(self):
        step = saying("no border stirs")
        figure = step.figure()
        results, bars, regions = figure.results, self.bars(figure), figure.view.plots[0].image
        assert figure.set(**step.phrase("Move all three tips alike")) == results
        shifts = np.subtract(self.bars(figure), bars)
        assert shifts == pytest.approx([-2.46] * 3)
        assert np.mean(figure.view.plots[0].image != regions) < 0.01
        figure.set(**step.phrase("back"))
        assert figure.widget.settings() == step.settings

    def test_a_low_intercept_gives_the_point_to_the_fox(self):
        step = saying("and the fox takes the point")
        figure = step.figure()
        assert figure.results["answer"] == "cat"
        assert figure.set(**step.phrase("Lower it"))["answer"] == "fox"

    def test_two_models_can_claim_a_point(self):
        step = saying("The models never consult each other")
        assert step.figure().set(**step.phrase("two models claim"))["claims"] == 2

    def test_a_class_in_the_middle_claims_nothing_and_wins_its_contests(self):
        rest, one = (saying(words).figure() for words in ("about a third", "wins both its"))
        scene = rest.view.plots[0]
        points = scene.marks[0]
        middle = scene.box.from_unit(points.xy[points.fill == 0])
        for x in [[-3, -3], [3, 3], [-3, 3], [3, -3]]:
            rest.set(x=x)
            assert self.bars(rest)[0] == pytest.approx(1 / 3, abs=0.06)
        for x in middle[middle[:, 0].argsort()[[0, -1]]].tolist():
            assert one.set(x=x)["answer"] == "A"

    def test_the_fox_and_the_owl_fall(self):
        step = saying("Both fall, since the total has grown")
        before, after = (f.results["probabilities"][2:] for f in (step.figure(), step.answered()))
        assert np.less(after, before).all()

    def test_the_overflow(self):
        step = saying("Here 700 has been added")
        figure = step.figure()
        assert not figure.results["overflow"]
        assert figure.set(**step.phrase("1000"))["overflow"]

    def test_the_gradient_shrinks(self):
        step = saying("It shrinks towards 0")
        before, after = (np.abs(f.results["gradient"]) for f in (step.figure(), step.answered()))
        assert after.sum() < before.sum() / 10


class TestMargins:
    def test_the_two_species_are_real_birds(self):
        table = load_table("penguins")
        columns = table["bill_length_mm"], table["bill_depth_mm"], table["species"]
        birds = set(zip(*columns, strict=True))
        points = saying("until it parts Adélie from Gentoo").settings["points"]
        assert {(x, y, ("Adelie", "Gentoo")[k]) for x, y, k in points} <= birds
        assert [k for *_, k in points] == [0] * 14 + [1] * 14

    def test_the_outlier(self):
        step = saying("from 5.00 to 6.70 and cuts the margin from 2.00 to 0.30")
        figure = step.figure()
        with_it, without = figure.results, figure.set(outlier=False)
        assert (without["threshold"], without["margin"]) == pytest.approx((5, 2))
        assert (with_it["threshold"], with_it["margin"]) == pytest.approx((6.7, 0.3))
        soft = saying("goes back to near the middle of the gap").figure().results
        assert (soft["threshold"], soft["misclassified"]) == pytest.approx((5, 1), abs=0.5)

    def test_the_runner(self):
        step = saying("Someone of 68 kg and 174 cm scores −0.35: a runner")
        results = step.figure().results
        assert (round(results["new_score"], 2), results["new_class"]) == (-0.35, "runner")
        assert "w = ({:.4f}, {:.4f})".format(*results["w"]) in step.words
        assert f"b = {results['b']:.2f}" in step.words

    def test_the_gap_between_the_hulls_is_the_bands_width(self):
        figure = saying("exactly as wide as the gap between the hulls").figure()
        (scene,), w = figure.view.plots, np.array(figure.results["w"])
        (gap,) = [line for line in scene.lines if line.color == figure.view.legend[3].color]
        across = np.diff(scene.box.from_unit(gap.xy), axis=0)[0]
        assert abs(across) == pytest.approx(abs(w) * 2 / (w @ w), rel=1e-3)

    @pytest.mark.parametrize("phrase", ["in metres", "in millimetres"])
    def test_other_units_give_another_line(self, phrase):
        step = saying("Distances depend on units")
        figure = step.figure()

        def slope():
            across, up = np.diff(figure.view.plots[0].lines[0].xy, axis=0)[0]
            return math.degrees(math.atan(up / across))

        figure.set(stretch=1)
        before = slope()
        figure.set(**step.phrase(phrase))
        assert abs(slope() - before) > 5

    def test_cheap_slack_widens_the_band(self):
        step = saying("When it is cheap, the band is wide")
        cheap, dear = (over_seeds(step, **step.phrase(word)) for word in ("cheap", "dear"))
        assert all(a["margin_width"] > b["margin_width"] for a, b in zip(cheap, dear, strict=True))

    def test_only_support_vectors_keep_their_strength(self):
        figure = saying("Only the support vectors. The gap has closed").answered()
        results, sample = figure.results, figure.widget.sample()
        leads = (2 * sample.y - 1) * (sample.X @ results["w"] + results["b"])
        assert results["converged"]
        assert (np.array(results["alpha"]) > 0).tolist() == (leads < 1.01).tolist()

    def test_the_two_lines_nearly_agree(self):
        for results in over_seeds(saying("The two lines nearly agree")):
            hinge, log = (complex(*results[name]["w"]) for name in ("hinge", "log"))
            assert abs(np.angle(hinge / log, deg=True)) < 25

    def test_neither_method_is_safe_from_a_far_point(self):
        step = saying("Neither method is safe from a far one")
        near, far = step.figure().results, step.answered().results
        assert all(far[name]["test_error"] > near[name]["test_error"] + 0.05 for name in far)

    def test_hard_and_soft_on_the_same_samples(self):
        hard = saying("For 6 of these 30 samples there is no hard margin").figure().results
        assert (hard["no_hard_margin"], hard["samples"]) == (6, 30)
        assert hard["hard"]["bias"] < hard["hard"]["variance"] / 4
        step = saying("the true error falls from 8.3% to 6.4%")
        both = step.figure().results
        assert [f"{both[name]['error']:.1%}" for name in ("hard", "soft")] == ["8.3%", "6.4%"]
        assert "the soft margin nearly always wins" in step.words
        wins = [each["soft"]["error"] < each["hard"]["error"] for each in over_seeds(step)]
        assert sum(wins) >= 18

    def test_too_soft_a_margin_has_more_bias_and_more_variance(self):
        step = saying("that is bias. The variance usually grows again too")
        pairs = list(zip(over_seeds(step), over_seeds(step, C=0.01), strict=True))
        for part, least in (("error", 20), ("bias", 20), ("variance", 15)):
            assert sum(low["soft"][part] > usual["soft"][part] for usual, low in pairs) >= least

    def test_the_two_curves(self):
        results = saying("The cross-validation error falls, and then rises again").figure().results
        training, held_out = results["train_curve"], results["cv_curve"]
        assert training[-1] == 0
        assert min(held_out[0], held_out[-1]) > min(held_out) + 0.03

    def test_the_lowest_point_flatters_and_the_rule_does_about_as_well(self):
        step = saying("the lowest point is at 10, and the rule takes 3")
        figure = step.figure()
        assert (figure.results["best_C"], figure.results["rule_C"]) == (10, 3)
        figure.press("open_test_set")
        rule, largest, best = (figure.set(C=C)["test_error"] for C in (3, 1e5, 10))
        assert max(rule, best) < largest
        assert rule < best + 0.02
        shown = {each.label: each.value for each in figure.view.readouts}
        said = f"promised {shown['Cross-validation']}, and the test set says {shown['Test error']}"
        assert said in step.words
        flattery = []
        for seed in range(10):
            at = figure.set(seed=seed)["best_C"]
            results = figure.set(C=at, opened_at=at)
            flattery.append(results["test_error"] - results["cv_error"])
        assert np.mean(flattery) > 0

    def test_a_straight_band_on_the_ring(self):
        results = saying("nearly every point is a support vector").figure().results
        assert results["n_support"] > 0.9 * results["n"]

    def test_a_round_of_the_quiz_ends_and_comes_in_another_order(self):
        orders = set()
        for _ in range(3):
            figure, asked = saying("each of six samples").figure(), []
            while not figure.results["over"]:
                if asked:
                    figure.press("next_question")
                asked.append((figure.widget.remaining[0], figure.widget.seed))
                figure.press("choose", "soft")
            assert sum(figure.results["score"].values()) == len(asked) == 6
            assert "outlier" in dict(asked)
            orders.add(tuple(asked))
        assert len(orders) > 1


def share(text):
    return float(text.removesuffix("%")) / 100


class TestClouds:
    def test_the_males_share_of_the_two_heights(self):
        step = saying("there are 8.94 males to every 2.02 females")
        figure = step.figure()
        figure.set(**step.phrase("41 mm"))
        assert [value for _, value, _ in figure.view.readouts[1:4]] == ["2.02", "8.94", "0.82"]
        assert f"= {8.94 / (2.02 + 8.94):.2f}" in step.words

    def test_the_bells_give_logistic_regressions_sigmoid(self):
        step = saying("Its midpoint is 38.8 mm and its weight 0.68, just as you found")
        figure, fitted = step.figure(), Driver("sigmoid")
        fitted.press("fit")
        assert round(figure.results["boundary"], 1) == round(fitted.widget.midpoint, 1) == 38.8
        for prior in (0.5, 0.2):
            heights = [figure.set(bird=[x, 0], prior=prior) for x in (33, 34, 44, 45)]
            log_odds = np.log([each["males"] / each["females"] for each in heights])
            assert np.diff(log_odds)[::2].round(2).tolist() == [0.68, 0.68]

    def test_no_line_beats_the_crossing(self):
        figure = saying("What remains is the overlap of the bells").figure()
        least = share(figure.results["error"])
        for cut in (34, 37.5, 40, 44):
            *parts, error = map(share, figure.set(line=[cut, 0]).values())
            assert least < error == pytest.approx(sum(parts))
        figure = saying("a gap of about 7.2 mm").figure()
        assert [share(figure.set(gap=gap)["error"]) < 0.05 for gap in (7.1, 7.2)] == [False, True]

    def test_which_model_suits_which_clouds(self):
        def errors(words, **settings):
            figure, models = saying(words).figure(), ("LDA", "QDA", "naive Bayes")
            return [share(figure.set(model=m, **settings)["test_error"]) for m in models]

        lda, _, naive = errors("it makes far more mistakes than LDA")
        assert naive > 3 * lda
        lda, qda, naive = errors("Now the classes lean opposite ways")
        assert qda < 0.15 < min(lda, naive)
        lda, qda, _ = errors("there are only ten points")
        assert qda > 2 * lda
        lda, qda, _ = errors("With 200 points, it hardly matters", points=200)
        assert qda == pytest.approx(lda, abs=0.01)

    def test_a_far_point_moves_only_ldas_line(self):
        step = saying("Only LDA’s. Every point shapes its cloud")
        before, after = step.figure(), step.answered()
        assert before.results["degrees_apart"] <= 5
        dashed = [next(k.xy for k in f.view.plots[0].lines if k.dash) for f in (before, after)]
        assert dashed[0] == pytest.approx(dashed[1], abs=0.01)


def cells(figure):
    """The decision figure's matrix, as it is written."""
    texts = [label.text for label in figure.view.plots[figure.view.roles.index("matrix")].labels]
    return {
        name: int(n.replace(",", "")) for n, name in zip(texts[:8:2], texts[1:8:2], strict=True)
    }


class TestDecisions:
    def test_accuracy_and_baseline(self):
        step = saying("is 88%. Always saying “benign” would get 63%")
        results = step.figure().results
        assert [f"{results[k]:.0%}" for k in ("accuracy", "baseline_accuracy")] == ["88%", "63%"]
        assert results["n"] == 426

    def test_finding_more_lowers_the_accuracy(self):
        step = saying("At 0.5, one cancer in five is missed")
        before, after = step.figure().results, step.answered().results
        assert before["recall"] == pytest.approx(0.8, abs=0.03)
        assert after["accuracy"] < before["accuracy"]

    def test_the_auc(self):
        assert round(saying("this model gets 0.95").figure().results["auc"], 2) == 0.95

    def test_the_counts_behind_recall_and_precision(self):
        figure = saying(
            "126 ÷ 159. Precision is found ÷ (found + false alarms), or 126 ÷ 143"
        ).figure()
        assert cells(figure) == {"found": 126, "missed": 33, "false alarm": 17, "cleared": 250}

    def test_the_same_rule_loses_precision_as_the_class_grows_rare(self):
        step = saying(
            "Recall stays at 79%. But false alarms multiply, and precision sinks from 88% to 20%"
        )
        figure, seen = step.figure(), []
        for phrase in ("37%", "2%"):
            results = figure.set(**step.phrase(phrase))
            seen += [f"{results['recall']:.0%}", f"{results['precision']:.0%}"]
            seen += [cells(figure)["found"], cells(figure)["false alarm"]]
        assert seen == ["79%", "88%", 126, 17, "79%", "20%", 126, 496]
        assert "about 29 times, so 17 false alarms become 496" in step.words
        own = final_view(type(figure.widget)()).results["prevalence"]
        assert step.phrase("37%")["prevalence"] == round(own, 3)

    def test_accuracy_misleads(self):
        step = saying("is 93% accurate. Calling everything benign finds none, and is 98% accurate")
        both = [
            step.figure().set(**step.phrase(p)) for p in ("Our rule", "Calling everything benign")
        ]
        assert [f"{results['accuracy']:.0%}" for results in both] == ["93%", "98%"]
        assert both[1]["recall"] == 0

    @pytest.mark.parametrize("prevalence", [None, 0.005, 0.02, 0.7])
    def test_the_readouts_follow_from_the_counts_beside_them(self, prevalence):
        figure = Driver("decision", prevalence=prevalence, miss_cost=9)
        for threshold in (0.02, 0.1, 0.5, 0.9):
            results = figure.set(threshold=threshold)
            found, missed, alarms, cleared = cells(figure).values()
            cost, size = 9 * missed + alarms, found + missed + alarms + cleared
            assert {
                "Accuracy": f"{(found + cleared) / size:.1%}",
                "Recall": f"{found / (found + missed):.1%}",
                "Precision": f"{found / (found + alarms):.1%}",
                f"Cost: {missed:,} × 9 + {alarms:,} × 1 =": f"{cost:,}",
                "Per 1,000 cases": f"{1000 * cost / size:,.0f}",
            }.items() <= {label: value for label, value, _ in figure.view.readouts}.items()
            assert results["precision"] == pytest.approx(found / (found + alarms), abs=0.005)

    def test_fewer_than_one_alarm_in_ten_is_real(self):
        assert saying("Fewer than one in ten").answered().results["precision"] < 0.1

    def test_the_roc_curve_keeps_its_shape_and_the_other_sinks(self):
        step = saying("The ROC curve keeps its shape")
        figure, curves = step.figure(), []
        for phrase in ("common", "rare"):
            figure.set(**step.phrase(phrase))
            curves.append([max(p.lines, key=lambda k: len(k.xy)).xy for p in figure.view.plots])
        (roc, precision), (rare_roc, rare_precision) = curves
        assert np.array_equal(roc, rare_roc)
        area, rare_area = (abs(np.trapezoid(*xy.T[::-1])) for xy in (precision, rare_precision))
        assert rare_area < area - 0.25

    def test_the_costs(self):
        step = saying("A threshold near 0.1 halves it")
        before, after = step.figure().results, step.answered().results
        assert 9 * before["confusion"][1][0] > 0.9 * before["cost"]
        assert after["cost"] == pytest.approx(before["cost"] / 2, rel=0.1)
        assert after["implied_threshold"] == 0.1
        start = saying("the 33 misses and 17 false alarms cost 314. That is 737 per 1,000").figure()
        shown = [each[:2] for each in start.view.readouts]
        assert shown == [("Cost: 33 × 9 + 17 × 1 =", "314"), ("Per 1,000 cases", "737")]

    def test_a_model_that_is_too_sure_has_the_same_auc_and_a_higher_cost(self):
        step = saying("Where it says 15%, about 40% are positive")
        figure = step.figure()
        (scene,), sure = figure.view.plots, figure.results
        assert scene.box.from_unit(scene.marks[0].xy)[1] == pytest.approx((0.15, 0.4), abs=0.02)
        honest = figure.set(**step.phrase("before"))
        mended = saying("A quarter undoes the fourfold counting").answered().results
        assert sure["AUC"] == honest["AUC"] == mended["AUC"]
        assert share(honest["gap"]) < 0.02 < 0.1 < share(sure["gap"])
        cost = "cost per 1,000"
        assert sure[cost] / 1.5 > honest[cost] == pytest.approx(mended[cost], rel=0.03)
