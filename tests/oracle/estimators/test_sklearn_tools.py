import os
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.utils.estimator_checks import check_estimator

import boosting_lab as lab
from tests.engine.estimators.test_estimators import ESTIMATORS

EXPECTED_SAMPLING_FAILURES = dict.fromkeys(
    [f"check_sample_weight_equivalence_on_{storage}_data" for storage in ("dense", "sparse")],
    "a random sample of weighted rows is not the same sample as one of repeated rows",
)


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:Skipping check")
@pytest.mark.parametrize("estimator_class", ESTIMATORS)
def test_check_estimator_passes(estimator_class):
    model = estimator_class()
    if hasattr(model, "n_estimators"):
        model.set_params(n_estimators=20 if hasattr(model, "subsample") else 5)
    draws_rows = getattr(model, "bootstrap", False) or getattr(model, "resample", False)
    results = check_estimator(
        model, expected_failed_checks=EXPECTED_SAMPLING_FAILURES if draws_rows else None
    )
    assert sum(result["status"] == "passed" for result in results) > 40


def test_fitting_imports_neither_scikit_learn_nor_pandas():
    code = (
        "import sys, boosting_lab\n"
        "assert 'boosting_lab.estimators' not in sys.modules\n"
        "boosting_lab.RandomForestClassifier().fit([[1], [2]], [0, 1]).predict([[1]])\n"
        "assert not {'sklearn', 'pandas', 'scipy'} & set(sys.modules)"
    )
    source = str(Path(lab.__file__).parents[1])
    subprocess.run(
        [sys.executable, "-c", code], check=True, env=os.environ | {"PYTHONPATH": source}
    )
