"""Each factual sentence of a built-in lesson is true on every seed that displays it.

By default a step runs on its own seed and on EXTRA_SEEDS. Set BOOSTING_LAB_LESSON_SEEDS=30 to
add the seeds from 1 to 30.
"""

import os
from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.ensembles import compute_importances
from boosting_lab.lessons import Attempt, load_lessons, review_attempt
from boosting_lab.lessons.evaluator import FigureEvaluator, compute_figure
from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.frequency import simulate_step
from boosting_lab.model_selection.folds import create_folds
from boosting_lab.runs.pruning import compute_pruning_curve
from boosting_lab.runs.recipe import build_problem
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

SESSION = Session()
ALL_SEEDS = range(1, int(os.environ.get("BOOSTING_LAB_LESSON_SEEDS", 0)) + 1)
# Seeds that contradict the usual outcome, or that select a less common sentence.
EXTRA_SEEDS = {
    "read-tree": (46,),
    "greedy": (2, 12),
    "pruning": (2, 3, 12),
    "islands": (8, 21, 31, 44),
    "xor": (1, 12),
    "subsampling": (1,),
    "out-of-bag": (3,),
    "wide-table": (2,),
}


def get_figure(context, name, **changes):
    return run_to_completion(compute_figure(context.copy_with(changes), name))


def has_one_purer_and_one_more_mixed_side(context):
    train = context.run.dataset.train
    (stump,) = context.run.members[0].learners
    leaf_indices = stump.apply(train.X)
    low, high = sorted(train.y[leaf_indices == leaf].mean() for leaf in np.unique(leaf_indices))
    # Gini impurity 2 p (1 - p) rises with p below 0.5.
    return low < 0.1 < train.y.mean() < high < 0.5


def has_growing_target(context):
    dataset = context.run.dataset
    return dataset.test.y.mean() > dataset.train.y[-len(dataset.test) :].mean()


def treats_later_dates_as_the_last(context):
    dataset, model = context.run.dataset, context.run.model
    clamped = dataset.test.X.copy()
    clamped[:, 0] = dataset.train.X[:, 0].max()
    return np.array_equal(model.predict(clamped), model.predict(dataset.test.X))


def has_folds_shorter_than_the_test_period(context):
    dataset = run_to_completion(SESSION.load_dataset({**context.settings, "holdout": "last"}))
    folds = create_folds(build_problem(dataset), seed=1)
    return all(len(fold.validation_indices) < len(dataset.test) for fold in folds)


def gives_zero_to_unused_features(context):
    tree_context = run_to_completion(context.copy_with({"method": "tree"}).fit())
    used_features = set(tree_context.run.final_tree.feature.tolist()) - {-1}
    return get_figure(tree_context, "zero_shap_features") == 30 - len(used_features)


def has_correlated_size_features(context):
    names = [feature.name for feature in context.run.dataset.features]
    indices = [names.index(f"mean {size}") for size in ("radius", "perimeter", "area")]
    return np.corrcoef(context.run.dataset.train.X[:, indices].T).min() > 0.98


def has_half_of_the_weight_on_mistakes(context):
    weight = get_figure(context, "mistakes", round=1) * get_figure(context, "wrong_weight", round=1)
    return weight == pytest.approx(0.5)


def has_smaller_jumps_than_rate_1(context):
    X = np.linspace(-3, 3, 600)[:, None]
    contexts = context, run_to_completion(context.copy_with({"rate": 1.0, "trees": 10}).fit())
    small, large = (abs(np.diff(run_to_completion(c.predict(X)).ravel())).max() for c in contexts)
    return small < large / 2


def has_falling_train_error(context):
    return (np.diff(context.run.scores.get_curve("train")) < 0).all()


def is_closest_to_the_curve_early(context):
    start, end = (get_figure(context, "truth_error", round=index) for index in (0, -1))
    return get_figure(context, "truth_error") < min(start / 4, end / 2)


def wins_a_speck_with_one_point(context):
    return get_figure(context, "spot_won", edits="5000_-0.7_1.6_1") < 0.1


def has_faded_map_with_one_feature(context):
    faded = run_to_completion(context.copy_with({"features": 1}).fit())
    plane = context.run.plane
    cells = plane.x.compute_cell_centres(4), plane.y.compute_cell_centres(4)
    faded_range, full_range = (
        np.ptp(plane.average_on_grid(run.model.predict, *cells)[:, 1])
        for run in (faded.run, context.run)
    )
    return faded_range < full_range


def maps_two_of_the_strongest_features(context):
    strongest = np.argsort(-compute_importances(context.run.model, 30))[:6]
    return set(context.run.plane.features) <= set(strongest)


def get_single_tree(context):
    (tree,) = context.run.get_model_at(context.round).members[-1].learners
    return tree


def separates_gentoo_by_flipper_length(context):
    dataset, tree = context.run.dataset, get_single_tree(context)
    is_long = dataset.train.X[:, tree.feature[0]] > tree.threshold[0]
    is_gentoo = dataset.train.y == dataset.classes.index("Gentoo")
    return is_long[is_gentoo].mean() > 0.95 and is_long[~is_gentoo].mean() < 0.06


def predicts_two_classes(context):
    tree = get_single_tree(context)
    return len(context.run.dataset.classes) == 3 and tree.n_leaves == 2


def predicts_adelie_for_short_flippers_and_bill(context):
    dataset, tree = context.run.dataset, get_single_tree(context)
    child = tree.left[0]
    names = [dataset.features[tree.feature[node]].name for node in (0, child)]
    species = dataset.classes[tree.value[tree.left[child]].argmax()]
    return (names, species) == (["flipper_length_mm", "bill_length_mm"], "Adelie")


def has_no_smaller_tree_within_one_standard_error(context):
    validation = compute_pruning_curve(context.settings, context.run.dataset).validation
    best = validation.best_index
    limit = validation.errors[best] + validation.standard_errors[best]
    return (validation.errors[best + 1 :] > limit).all()


def is_within_one_standard_error(context):
    validation = compute_pruning_curve(context.settings, context.run.dataset).validation
    excess = get_figure(context, "one_se_cv_error") - get_figure(context, "cv_best_error")
    return 0 < excess <= validation.standard_errors[validation.best_index] + 1e-12


def ignores_the_test_labels(context):
    dataset = context.run.dataset
    inverted = replace(dataset, test=replace(dataset.test, y=1 - dataset.test.y))
    curve = compute_pruning_curve(context.settings, inverted)
    return curve.leaf_counts[curve.validation.one_se_index] == get_figure(context, "leaves")


# For each step: phrases of its text, and what each asserts, as a formula or a function of the run.
ASSERTIONS = {
    ("read-tree", 1): {
        "Nearly all Gentoo penguins have long flippers": separates_gentoo_by_flipper_length,
        "only two of the three species": predicts_two_classes,
    },
    ("read-tree", 2): {"a short bill mean Adelie": predicts_adelie_for_short_flippers_and_bill},
    ("read-tree", 3): {
        "rests on so few rows": "smallest_leaf_rows <= 2 and train_error < 0.01",
        "The deeper tree is harder to read": "leaves > shallow.leaves",
    },
    ("greedy", 1): {
        "four leaves could get nearly every point right": "middle.manual_test_error < 0.05",
        "happens to fall near the middle": "abs(split_threshold) < 0.7",
        "no first split gains much": "middle.greedy_root_gain < 0.03",
    },
    ("greedy", 2): {
        # The instruction is always displayed, so this checks that every seed can pass the step.
        "Get the training error under 10%": "manual_leaves == 4 and manual_train_error < 0.1",
        "No split gains more than CART's": "manual_root_gain <= greedy_root_gain",
        "leaves both halves mixed": "manual_root_gain < 0.02",
    },
    ("pruning", 1): {
        "Fully grown": "whole.train_error < 0.01",
        "they helped on the training points, and hurt on new ones": (
            "whole.train_error < train_error and whole.test_error > test_error"
        ),
    },
    ("pruning", 2): {
        "The rule keeps": "test_error == one_se_test_error",
        "lead is within the folds' noise": is_within_one_standard_error,
        "no smaller tree is within one standard error": (
            has_no_smaller_tree_within_one_standard_error
        ),
        "The test points played no part": ignores_the_test_labels,
    },
    ("islands", 1): {
        "the average keeps less of that space": "wrong_area < tree.wrong_area",
        "The wrong colour did not shrink": "wrong_area >= tree.wrong_area",
        "Specks remain": "islands > 0",
        "Averaging cancels mistakes that the trees do not share": "test_error < lone_tree_error",
    },
    ("xor", 1): {"no such sum gets all four quarters right": "test_error > 0.2"},
    ("xor", 2): {
        "later trees must repair a bad one": "deeper.test_error < test_error",
        "just what XOR needs": "test_error < stumps.test_error / 2",
    },
    ("weights", 1): {"until they hold half of all the weight": has_half_of_the_weight_on_mistakes},
    ("weights", 2): {
        "By a plain count it is the worse stump": "mistakes > first.mistakes",
        "the first stump's weighed 50%": has_half_of_the_weight_on_mistakes,
        "But it is judged by weight": "weighted_error < 0.5",
        "Now they grow in their turn": "wrong_weight * mistakes > weighted_error",
    },
    ("weights", 3): {"their sum follows the moons": "test_error < 0.1"},
    ("small-steps", 1): {"where it lowers the squared residuals most": has_falling_train_error},
    ("small-steps", 2): {
        "Ten small steps had only reached": "paces.test_error > strides.test_error",
        "Many low steps make a smoother curve": has_smaller_jumps_than_rate_1,
    },
    ("overfitting", 1): {
        "Every round of boosting brings the fit closer": has_falling_train_error,
        "The first trees find the curve": is_closest_to_the_curve_early,
    },
    ("subsampling", 1): {"there are few steps to average that away": "best_round <= 30"},
    ("subsampling", 2): {"subsampling slows the memorising": "half.train_error > 2 * train_error"},
    ("out-of-bag", 1): {"estimate its own test error": "abs(oob_error - test_error) < 0.06"},
    ("planting", 1): {"one point wins only the speck": wins_a_speck_with_one_point},
    ("planting", 2): {
        "are outvoted": "spot_won < eager.spot_won",
        "blur real detail": "test_error > eager.test_error",
    },
    ("bad-labels", 1): {"the boundary bends to reach it": "flipped_learnt > flipped / 2"},
    ("bad-labels", 2): {"their neighbours outvote them": "versus.flipped_learnt < flipped / 2"},
    ("bad-labels", 3): {"Test MSE still counts the outliers": "test_error > truth_error + 0.5"},
    ("income", 1): {
        "test rows mirror the table": "abs(rare_test_share - rare_train_share) < 0.005"
    },
    ("income", 2): {
        "the other is more mixed than before": has_one_purer_and_one_more_mixed_side,
        "both say “no”": "test_error == majority_error",
    },
    ("income", 3): {"half of all the weight": has_half_of_the_weight_on_mistakes},
    ("wide-table", 1): {
        "keep picking the same few strong features": "all.root_features <= 7",
        "Denied those, they use others": "root_features > all.root_features",
    },
    ("wide-table", 2): {
        "rank the two forests the other way round": (
            "(test_error > root.test_error) == (oob_error < root.oob_error)"
        ),
    },
    ("wide-table", 3): {"Fewer features buy variety": "disagreement > root.disagreement"},
    ("wide-table", 4): {
        "its map has faded": has_faded_map_with_one_feature,
        "the splits are spread over all 30": "one.root_features > 20",
        "the map shows two of those": maps_two_of_the_strongest_features,
    },
    ("three-boosters", 2): {"penalty hardly matters": "abs(test_error - plain.test_error) < 0.006"},
    ("test-tuning", 2): {"none can beat it": "test_error >= grid_test_error"},
    ("time-series", 2): {
        "Sales keep growing": has_growing_target,
        "as the last date that they saw": treats_later_dates_as_the_last,
    },
    ("time-series", 3): {"look less far ahead": has_folds_shorter_than_the_test_period},
    ("explanations", 2): {"the tree never split on the feature": gives_zero_to_unused_features},
    ("explanations", 3): {"nearly copies of each other": has_correlated_size_features},
}


def complete_step(lesson, step, seed):
    """Return the text that the step displays once it is done, and an evaluator of that run."""
    settings = simulate_step(SESSION, step, seed)
    evaluator = FigureEvaluator(SESSION, lesson, settings)
    if lesson.name == "overfitting":
        settings = {**settings, "round": int(get_figure(evaluator.current, "best_round"))}
        evaluator = FigureEvaluator(SESSION, lesson, settings)
    if lesson.name == "greedy" and step.checks:
        settings = {**settings, **lesson.runs["middle"]}
        evaluator = FigureEvaluator(SESSION, lesson, settings)
    if lesson.name == "pruning" and step.checks:
        curve = compute_pruning_curve(settings, run_to_completion(SESSION.load_dataset(settings)))
        settings = {**settings, "alpha": float(curve.alphas[curve.validation.one_se_index])}
        evaluator = FigureEvaluator(SESSION, lesson, settings)
    if lesson.name == "test-tuning" and step.checks:
        criterion = "cv" if step.goal else "test"
        for key in ("depth", "leaf"):
            settings[key] = int(get_figure(evaluator.current, f"grid_{criterion}_{key}"))
        evaluator = FigureEvaluator(SESSION, lesson, settings)
    answer = (
        run_to_completion(evaluator.evaluate_number(step.answer.expected)) if step.answer else ""
    )
    review = run_to_completion(
        review_attempt(SESSION, Attempt(lesson, step, settings, True, 0, str(answer)))
    )
    sentences = [review.question, review.instruction]
    if review.verdict:  # None if the simulated edits fail the step's checks on this seed
        sentences += [review.verdict.result, *review.verdict.explanation]
    run_to_completion(evaluator.current.fit())
    return " ".join(part for s in sentences for part in s if isinstance(part, str)), evaluator


def evaluate_assertion(assertion, evaluator):
    if callable(assertion):
        return assertion(evaluator.current)
    return run_to_completion(evaluator.evaluate_condition(Formula(assertion)))


@pytest.mark.parametrize(("name", "number"), ASSERTIONS)
def test_a_displayed_sentence_is_true_of_the_run(name, number):
    lesson, assertions = load_lessons()[name], ASSERTIONS[name, number]
    step = lesson.steps[number - 1]
    displayed_phrases, false_phrases = set(), []
    for seed in sorted({step.start.get("seed", 1), *EXTRA_SEEDS.get(name, ()), *ALL_SEEDS}):
        text, evaluator = complete_step(lesson, step, seed)
        for phrase, assertion in assertions.items():
            if phrase in text:
                displayed_phrases.add(phrase)
                if not evaluate_assertion(assertion, evaluator):
                    false_phrases.append((seed, phrase))
    assert false_phrases == []
    assert displayed_phrases == assertions.keys(), "a phrase was reworded, or no seed displays it"
