import sys

import numpy as np
import pytest

from boosting_lab.rpc.handlers import tuning
from tests.engine.export.test_tuning_programs import SMALL, get_last_response, run_program


@pytest.mark.parametrize(
    "changes",
    [
        {"data": "wave", "metric": "mae"},
        {"method": "adaboost", "sweep": "trees", "classweight": "balanced", "metric": "f1"},
        {"sweep": "classweight", "values": "", "depth": 1, "noise": 0.3, "metric": "auc"},
    ],
)
def test_program_gives_the_panels_scores(changes, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "matplotlib.pyplot", raising=False)
    settings = SMALL | changes
    page = get_last_response(tuning.stream_scores, settings)
    scores = run_program(settings, "sklearn")["scores"]
    np.testing.assert_allclose(list(scores.values()), page.fold_scores, rtol=1e-6)
