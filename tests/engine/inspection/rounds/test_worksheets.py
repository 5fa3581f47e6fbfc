import pytest

from boosting_lab.inspection.rounds.worksheets import (
    build_adaboost_worksheet,
    build_gradient_worksheet,
    compute_adaboost_answers,
)


def get_cells(step, label):
    return next(list(column.cells) for column in step.table.columns if column.label == label)


def get_results(step):
    return [equation.result for equation in step.equations]


def test_the_five_rows_give_the_reference_round():
    answers = compute_adaboost_answers()
    assert (answers.pop("stump"), answers.pop("next_stump")) == ("Studied", "Slept")
    assert answers.pop("wrong_rows") == (2, 4)
    expected = {
        "gain": 0.48 - 0.6 * 4 / 9 - 0.4 * 0.5,
        "error": 0.4,
        "alpha": 0.202733,
        "updated_wrong": 0.244949,
        "updated_right": 0.163299,
        "total": 0.979796,
        "new_wrong": 1 / 4,
        "new_right": 1 / 6,
    }
    assert answers == pytest.approx(expected, abs=5e-7)


def test_the_adaboost_sheet_holds_those_answers_and_marks_them_as_answers():
    stumps, error, vote, reweight, again = build_adaboost_worksheet().steps
    assert get_cells(stumps, "Gini after") == pytest.approx([7 / 15] * 3)
    assert get_cells(error, "Stump predicts") == ["yes", "yes", "yes", "no", "no"]
    assert get_results(error) + get_results(vote) == pytest.approx([0.4, 0.202733], abs=5e-7)
    assert get_results(reweight) == pytest.approx([0.244949, 0.163299, 0.979796], abs=5e-7)
    assert get_cells(reweight, "Normalised") == pytest.approx([1 / 6, 1 / 4, 1 / 6, 1 / 4, 1 / 6])
    assert [column.is_answer for column in reweight.table.columns] == [False, False, True, True]
    assert get_cells(again, "Gini after")[1] == pytest.approx(5 / 12 * 0.48 + 7 / 12 * 20 / 49)
    assert again.table.highlighted_row == 1


def test_the_gradient_sheet_matches_the_round_worked_by_hand():
    start, stump, leaves, update, gain = build_gradient_worksheet().steps
    assert get_results(start) == [6]
    assert get_cells(start, "Residual") == [-4, -3, -2, 4, 5]
    assert get_cells(stump, "Gain") == pytest.approx([4, 49 / 6, 13.5, 6.25])
    assert get_cells(stump, "Stump")[stump.table.highlighted_row] == "Weeks ≤ 3.5"
    assert get_results(leaves) == pytest.approx([-3, 4.5])
    assert get_cells(update, "New prediction") == pytest.approx([4.5, 4.5, 4.5, 8.25, 8.25])
    assert get_results(gain) == pytest.approx([14, 3.875])
