"""`fit --predict`: a second file is read like the first, and each row gets one prediction."""

import csv
import datetime
import io
import json

import openpyxl
import pytest

from boosting_lab.cli import main


@pytest.fixture
def write_file(tmp_path):
    def write_file(name, lines, encoding="utf-8"):
        (path := tmp_path / name).write_text("\n".join(lines) + "\n", encoding)
        return str(path)

    return write_file


@pytest.fixture
def predict(capsys):
    """Return the CSV rows on standard output, and the JSON report on standard error."""

    def predict(training_file, new_file, *options):
        assert main(["fit", training_file, "--predict", str(new_file), "--json", *options]) == 0
        printed = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(printed.out))), json.loads(printed.err)

    return predict


@pytest.fixture
def percent_file(write_file):
    rows = [f"{n * 7 % 30}%,{n % 4} kg,{'Yes' if n * 7 % 30 > 12 else 'No'}" for n in range(60)]
    return write_file("train.csv", ["rate,weight,default", *rows])


def get_column(rows, name):
    return [row[name] for row in rows]


def test_a_time_series_is_refitted_on_all_rows_and_keeps_its_date_order(write_file, predict):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(5 * n) for n in range(74)]
    rows = [f"{day:%m/%d/%Y},{100 * day.month}.5" for day in days]
    new_file = write_file("new.csv", ["date,store", "12/01/2024,a", "12/02/2024,b"])
    predicted, report = predict(write_file("train.csv", ["date,sales", *rows]), new_file)
    assert report["split"]["strategy"] == "last"
    assert list(map(float, get_column(predicted, "predicted sales"))) == pytest.approx(
        [1200] * 2, abs=15
    )
    assert "all 74 rows" in report["predictions"]["notes"][0]


def test_the_decimal_mark_and_encoding_are_those_of_the_training_file(write_file, predict):
    rows = [
        f"{1 + n % 5}.{200 + n}{',50' * (n % 2)};Plzeň;{'high' if n % 5 > 1 else 'low'}"
        for n in range(60)
    ]
    rows += [f"{1 + n % 5}.{300 + n};Łódź;low" for n in range(60)]
    training_file = write_file("train.csv", ["price;city;band", *rows], "cp1250")
    new_file = write_file("new.csv", ["city;price", "Plzeň;3.500", "Łódź;3.500"], "cp1250")
    predicted, _ = predict(training_file, new_file, "--encoding", "cp1250")
    assert get_column(predicted, "predicted band") == ["high", "low"]
    assert get_column(predicted, "city") == ["Plzeň", "Łódź"]


@pytest.mark.parametrize("odd_row", ["unknown,?", ",", "5%,1 kg,extra,cells"])
def test_one_row_in_is_one_row_out(percent_file, write_file, predict, odd_row):
    new_file = write_file("new.csv", ["rate,weight", odd_row, "18%,1 kg", "3%,2 kg"])
    predicted, report = predict(percent_file, new_file)
    assert report["predictions"]["rows"] == 3
    assert get_column(predicted, "predicted default")[1:] == ["Yes", "No"]


def test_a_sheet_can_be_chosen_and_its_percentages_match(percent_file, tmp_path, predict):
    workbook = openpyxl.Workbook()
    for sheet, rates in (
        (workbook.active, [0.01] * 5),
        (workbook.create_sheet("June"), [0.18, 0.03]),
    ):
        sheet.append(["rate", "weight", "default"])
        for rate in rates:
            sheet.append([rate, 1, "Yes"])
            sheet.cell(sheet.max_row, 1).number_format = "0%"
    workbook.save(path := tmp_path / "new.xlsx")
    predicted, report = predict(percent_file, path, "--predict-sheet", "June")
    assert get_column(predicted, "predicted default") == ["Yes", "No"]
    assert (report["predictions"]["checked_rows"], report["predictions"]["error"]) == (2, 0.5)


def test_a_file_that_does_not_fit_is_refused_by_column(
    percent_file, write_file, run_expecting_error
):
    pounds_file = write_file("pounds.csv", ["rate,weight", "18%,4 lb", "3%,2 lb"])
    assert '"weight"' in run_expecting_error("fit", percent_file, "--predict", pounds_file)
    assert "needs --predict" in run_expecting_error("fit", percent_file, "--predict-sheet", "June")


def test_a_last_column_of_too_many_classes_is_refused_not_replaced(write_file, run_expecting_error):
    rows = [f"{n % 51}.{n % 7},0.{n * 37 % 100},c{n % 51}" for n in range(510)]
    file = write_file("classes.csv", ["a,b,label", *rows])
    assert run_expecting_error("fit", file) == run_expecting_error("fit", file, "--target", "label")
