import base64
import json

import pytest

from boosting_lab.rpc.handlers import tables
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.settings.stored import FIXTURE_DIRECTORY, Attachment, get_results, run_settings


def save_and_reopen(content, options, test_file=None, **choices):
    """Return the redacted text, and the results before and after."""
    session, settings = Session(), {"data": "table", "table": "original", "trees": 4, **choices}
    if test_file:
        session.test_files["test"], settings["testfile"] = test_file, "test"
    run_to_completion(
        tables.open_file(session, tables.OpenFileRequest("original", options, Attachment(content)))
    )
    copy = list(tables.redact_file(session, tables.RedactFileRequest(settings, options)))[-1]
    run_to_completion(
        tables.open_file(
            session, tables.OpenFileRequest("copy", copy.options, Attachment(copy.csv.tobytes()))
        )
    )
    reopened = {**settings, "table": "copy", **copy.settings}
    text = copy.csv.tobytes()
    if test_file:
        session.test_files["copy"], reopened["testfile"] = copy.test_csv.tobytes(), "copy"
        text += copy.test_csv.tobytes()
    before, after = (get_results(run_settings(each, session)) for each in (settings, reopened))
    return text.decode(errors="replace"), before, after


def test_left_out_columns_and_titles_are_not_saved():
    rows = [
        f"Name {n};{n * 7 % 40},5;SECRET{n % 3};=a,{n % 2};{'ab'[n * 7 % 40 > 15]}"
        for n in range(60)
    ]
    content = "\n".join(["SECRET title", "name;size;diagnosis;formula;label", *rows]).encode()
    text, before, after = save_and_reopen(content, {}, target=5, columns="cNcCC")
    assert text.splitlines()[:2] == ["size,formula,label", '"0,5","=a,0",a']
    assert "SECRET" not in text
    assert "Name" not in text
    assert after == before


def test_a_series_without_its_dates_keeps_its_last_rows():
    rows = [f"{2023 - n}-03-14,{n * 7 % 11},{n}.5" for n in range(40)]
    content = "\n".join(["date,x,y", *rows]).encode()
    text, before, after = save_and_reopen(content, {}, task="regression", target=3, columns="dNN")
    assert "-03-14" not in text
    assert after == before


@pytest.mark.parametrize(
    "choices",
    [
        {"holdout": "group", "splitby": 2},
        {"holdout": "marked", "splitby": 3, "testvalue": 2},
        {"holdout": "last", "splitby": 1},
        {"holdout": "last", "splitby": 4},
        {"holdout": "order", "transform": "log"},
        {"holdout": "none"},
        {"holdout": "file", "test_file": b"shop,x,y\nSECRET,3,4.5\nSECRET,9,20.5\n"},
    ],
)
def test_a_split_survives_without_the_values_that_made_it(choices):
    rows = [f"{2023 - n}-03-14,SECRET{n % 7},SECRET{n % 3},{n * 7 % 11},{n}.5" for n in range(40)]
    content = "\n".join(["date,shop,part,x,y", *rows]).encode()
    choices = {"task": "regression", "target": 5, "columns": "dccNN", "stop": 1, **choices}
    text, before, after = save_and_reopen(content, {}, **choices)
    assert "SECRET" not in text
    assert "-03-14" not in text
    assert repr(after) == repr(before)  # NaN without test rows


def test_a_format_that_only_a_left_out_column_proves_is_kept():
    rows = [
        f"12/{13 + n % 9}/2020,0{n * 5 % 9 + 1}/0{n % 7 + 1}/2021,{n * 5 % 9}.5" for n in range(40)
    ]
    content = "\n".join(["born,joined,y", *rows]).encode()
    _, before, after = save_and_reopen(content, {}, task="regression", target=3, columns="dDN")
    assert after == before


@pytest.mark.parametrize("name", ["reading-options", "label-case", "copied-rows", "null-markers"])
def test_a_copy_gives_the_same_figures_with_any_reading_options(name):
    experiment = json.loads((FIXTURE_DIRECTORY / f"{name}.json").read_bytes())
    choices = {key: experiment["settings"][key] for key in ("task", "target", "columns")}
    choices["columns"] = choices["columns"][0].lower() + choices["columns"][1:]
    table = experiment["table"]
    _, before, after = save_and_reopen(
        base64.b64decode(table["base64"]), table["options"], **choices
    )
    assert after == before


def test_a_code_that_only_left_out_columns_reveal_stays_missing():
    rows = [[-200 if n % 9 == 0 else 10 + n * k % 37 for k in (2, 3, 5, 7)] for n in range(90)]
    content = "a,b,c,d,y\n" + "".join(
        f"{a},{b},{c},{d},{n % 31}.5\n" for n, (a, b, c, d) in enumerate(rows)
    )
    _, before, after = save_and_reopen(
        content.encode(), {}, task="regression", target=5, columns="NnnnN"
    )
    assert after == before
