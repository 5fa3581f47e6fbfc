"""The model file that the page saves holds the model of the round on screen."""

import numpy as np
import pytest

from boosting_lab.errors import InputError
from boosting_lab.estimators.model_file import deserialize_model
from boosting_lab.rpc.handlers.predict import ModelRequest, SavedModel, save_model
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion


@pytest.mark.parametrize(
    "changes",
    [
        {"method": "tree", "depth": 5, "pruned": "L", "classweight": "balanced"},
        {"method": "bagging", "maxleaves": 1},
        {"method": "forest", "data": "wave", "maxsamples": 0.5},
        {"method": "extra", "data": "three"},
        {"method": "adaboost", "learner": "logistic", "goal": 1},
        {"method": "adaboost", "learner": "forest", "data": "wave"},
        {"method": "gradient", "data": "three", "xgboost": True, "stop": True},
        {"method": "gradient", "loss": "exponential", "subsample": 0.5},
    ],
)
def test_a_saved_run_predicts_as_its_round_does(changes):
    session, settings = Session(), {"points": 40, "trees": 3, **changes}
    run = run_to_completion(session.load_run(settings))
    round_index = min(2, run.round_count)
    responses = save_model(session, ModelRequest(settings, round_index))
    (saved,) = (response for response in responses if isinstance(response, SavedModel))
    model, X = deserialize_model(saved.content.tobytes()).model_, run.dataset.test.X
    assert np.array_equal(model.predict(X), run.get_model_at(round_index).predict(X))


def test_round_0_is_refused():
    with pytest.raises(InputError, match="no trees at round 0"):
        list(save_model(Session(), ModelRequest({"points": 20, "trees": 1}, 0)))


@pytest.mark.parametrize(("pruned", "is_refitted"), [("", True), ("L", False)])
def test_a_series_is_refitted_unless_its_tree_was_pruned_by_hand(pruned, is_refitted):
    session, settings = Session(), {"data": "sales", "method": "tree", "depth": 3, "pruned": pruned}
    run = run_to_completion(session.load_run(settings))
    *_, saved = save_model(session, ModelRequest(settings, 3))
    model, X = deserialize_model(saved.content.tobytes()).model_, run.dataset.test.X
    assert np.array_equal(model.predict(X), run.model.predict(X)) != is_refitted
    assert ("fitted again" in saved.training_summary) == is_refitted
