import numpy as np

from boosting_lab.inspection.evaluation import (
    compute_baseline_error,
    compute_confusion_matrix,
    compute_roc_curve,
)


def test_the_confusion_matrix_has_actual_classes_down_and_predictions_across():
    probabilities = np.eye(3)[[0, 1, 1, 1]]
    counts = compute_confusion_matrix(probabilities, np.array([0, 0, 1, 2]))
    assert counts.tolist() == [[1, 1, 0], [0, 1, 0], [0, 1, 0]]


def test_tied_scores_make_one_diagonal_step_of_the_roc_curve():
    roc = compute_roc_curve(np.array([0.5, 0.9, 0.1, 0.5]), np.array([True, True, False, False]))
    assert roc.false_positive_rate.tolist() == [0, 0, 0.5, 1]
    assert roc.true_positive_rate.tolist() == [0, 0.5, 1, 1]
    assert roc.area == 0.875


def test_there_is_no_roc_curve_for_a_class_without_rows():
    assert compute_roc_curve(np.array([0.2, 0.4]), np.array([False, False])) is None


def test_the_baseline_learns_from_the_training_rows_alone():
    assert compute_baseline_error(np.array([1, 1, 0]), np.array([0, 0, 0, 1]), 2) == 0.75
    assert compute_baseline_error(np.array([1.0, 3.0]), np.array([2.0, 6.0]), 0) == 8
