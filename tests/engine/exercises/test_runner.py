import json

import numpy as np
import pytest

from boosting_lab.errors import InputError
from boosting_lab.exercises.runner import run_job
from boosting_lab.exercises.runner_data import decode_plain_data, encode_plain_data
from boosting_lab.rendering.boxes import MAX_BOX_COORDINATE
from boosting_lab.rendering.model_frames import parse_predictions
from boosting_lab.rpc.dispatch import call_handler
from boosting_lab.runs.session import Session

ENTRY_POINT = "boosting_lab.exercises.scratchpad:run_scratchpad"


def show_model(source, **settings):
    session = Session()
    *_, data = call_handler(session, "scratchpad.build_input", {"settings": settings})
    status, result = run_job(source, ENTRY_POINT, data.input)
    assert status == "ok", result
    request = {"settings": settings, "result": result}
    *_, model = call_handler(session, "scratchpad.draw_model", request)
    return model, decode_plain_data(data.input)


def test_plain_data_keeps_dtypes_shapes_and_infinity():
    array = np.arange(6, dtype=">i2").reshape(2, 3).T
    decoded = decode_plain_data(encode_plain_data({"a": array, "b": (np.float32("inf"), None)}))
    assert (decoded["a"].tolist(), decoded["a"].dtype) == (array.tolist(), np.int16)
    assert decoded["b"] == [np.inf, None]
    with pytest.raises(TypeError, match="dtype object"):
        encode_plain_data(np.array([print]))


@pytest.mark.parametrize(
    "text", ["{", '{"$array":1}', '{"$array":["object",[0],""]}', '{"$array":["int8",[9],""]}']
)
def test_malformed_plain_data_is_refused(text):
    with pytest.raises(InputError):
        decode_plain_data(text)


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("x = 1\ndef f(:", 2, "SyntaxError: invalid syntax"),
        ("import json\ndef f():\n    json.loads('')\nf()", 3, "JSONDecodeError: Expecting value"),
        ("\nraise SystemExit(3)", 2, "SystemExit: 3"),
        ("show(len)", 1, "RuntimeError: Your table is private"),
    ],
)
def test_an_error_names_the_programs_line(source, line, message):
    status, text = run_job(source, ENTRY_POINT, "null")
    report = json.loads(text)
    assert (status, report["line"]) == ("error", line)
    assert report["message"].startswith(message)
    assert report["traceback"].count('File "') == report["traceback"].count('File "your_code.py"')


def test_a_function_is_drawn_in_the_cells_where_it_predicts():
    model, data = show_model("import numpy\nshow(lambda X: numpy.sign(X[:, 1]))")
    is_upper_half = model.frame.boxes[:, 2] >= MAX_BOX_COORDINATE // 2
    assert model.frame.box_values[:, 0].tolist() == is_upper_half.tolist()
    assert model.train_error == pytest.approx(np.mean((data["X"][:, 1] > 0) != data["y"]))


@pytest.mark.parametrize("name", ["penguins", "diabetes"])
def test_an_estimator_on_a_table_beats_a_constant(name):
    kind = "Classifier" if name == "penguins" else "Regressor"
    source = f"import boosting_lab\nshow(boosting_lab.DecisionTree{kind}(max_depth=1).fit(X, y))"
    model, data = show_model(source, data=name)
    y = data["y"]
    baseline = 1 - np.bincount(y).max() / len(y) if data["class_names"] else y.var()
    assert 0 < model.train_error < baseline


@pytest.mark.parametrize(
    ("values", "class_count", "message"),
    [
        ([0, 3], 3, "index from 0 to 2; got 3"),
        ([0.5, np.nan], 0, "NaN"),
        ([0], 2, "shape"),
        ({"a": 1}, 2, "array of numbers"),
        ([[-1, 2], [0, 1]], 2, "negative"),
    ],
)
def test_invalid_predictions_are_named(values, class_count, message):
    with pytest.raises(InputError, match=message):
        parse_predictions(values, 2, class_count)
