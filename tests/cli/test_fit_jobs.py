import json

import numpy as np
import pytest

from boosting_lab.cli import main
from boosting_lab.ensembles import training
from boosting_lab.utils import parallel, tasks


@pytest.mark.slow
def test_jobs_change_no_figure(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(parallel, "MIN_TASKS_SECONDS", 0)
    monkeypatch.setattr(parallel, "MIN_STARTUP_SECONDS", 0)
    monkeypatch.setattr(tasks, "MIN_MEASURED_SECONDS", 0)
    monkeypatch.setattr(training, "INTERACTIVE_BATCH_CELLS", 1000)
    path, reports = tmp_path / "table.csv", []
    rows = np.random.default_rng(0).random((80, 3))
    np.savetxt(path, rows, delimiter=",", header="a,b,c", comments="")
    options = ["--method=forest", "--trees=9", "--grid=depth=2,3", "--cv=2", "--nested", "--json"]
    for jobs in ("1", "2"):
        assert main(["fit", str(path), *options, "--jobs", jobs]) == 0
        report = json.loads(capsys.readouterr().out)
        reports.append({key: value for key, value in report.items() if "seconds" not in key})
    assert reports[1] == reports[0]


def test_zero_jobs_is_refused(run_expecting_error):
    assert "--jobs" in run_expecting_error("fit", "table.csv", "--jobs", 0)
