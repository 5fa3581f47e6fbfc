import pickle

import numpy as np
import pytest

import boosting_lab as lab
from boosting_lab.errors import InputError
from tests.engine.trees.samples import make_smooth_data

X, LABELS = make_smooth_data(3)


@pytest.mark.parametrize(
    ("estimator_class", "parameters"),
    [
        (lab.BaggingRegressor, {"bootstrap": False, "max_samples": 0.5, "max_features": 2}),
        (lab.RandomForestClassifier, {"oob_score": True}),
        (lab.ExtraTreesClassifier, {}),
        (lab.GradientBoostingClassifier, {"subsample": 0.5, "max_features": 2}),
        (lab.GradientBoostingRegressor, {"loss": "huber"}),
        (lab.GradientBoostingRegressor, {"n_iter_no_change": 3, "learning_rate": 0.9}),
    ],
)
def test_warm_start_gives_the_model_of_one_fit(estimator_class, parameters):
    expected = estimator_class(9, random_state=0, **parameters).fit(X, LABELS)
    model = estimator_class(random_state=0, warm_start=True, **parameters)
    for round_count in (1, 4, 9):
        model = pickle.loads(
            pickle.dumps(model.set_params(n_estimators=round_count).fit(X, LABELS))
        )
        assert len(model.estimators_) == model.n_estimators_
    np.testing.assert_array_equal(model.apply(X), expected.apply(X))
    np.testing.assert_array_equal(model.predict(X), expected.predict(X))
    for name in ("train_score_", "oob_score_", "oob_improvement_", "estimators_samples_"):
        np.testing.assert_allclose(getattr(model, name, 0), getattr(expected, name, 0))


def test_warm_start_keeps_its_trees_on_new_rows_with_fewer_categories():
    model = lab.ExtraTreesClassifier(2, warm_start=True).fit([["a"], ["b"], ["c"]], list("xyz"))
    model.set_params(n_estimators=3).fit([["a"], ["b"]], list("zy"))
    np.testing.assert_allclose(model.predict_proba([["a"]]), [[2 / 3, 0, 1 / 3]])


def test_warm_start_rejects_fewer_rounds_a_new_class_and_a_new_loss():
    model = lab.GradientBoostingClassifier(3, warm_start=True).fit(X, LABELS > 0)
    with pytest.warns(UserWarning, match="adds no trees"):
        model.fit(X, LABELS > 0)
    with pytest.raises(InputError, match="at least the 3 rounds"):
        model.set_params(n_estimators=2).fit(X, LABELS > 0)
    with pytest.raises(InputError, match="cannot add the class 2"):
        model.set_params(n_estimators=4).fit(X, LABELS)
    with pytest.raises(InputError, match="loss must be"):
        model.set_params(loss="exponential").fit(X, LABELS > 0)
    assert model.n_estimators_ == 3
