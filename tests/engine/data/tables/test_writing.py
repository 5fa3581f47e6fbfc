import pytest

from boosting_lab.data import write_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", " =A1", "＝A1"])
def test_formula_prefixes_are_escaped(text):
    assert write_csv([text], [[text]]) == f"'{text}\r\n'{text}\r\n"


def test_numbers_and_plain_text_are_not_escaped():
    rows = [[-1.5, "-2e3", "<=50K"], [None, float("nan"), 'a,"b"']]
    assert write_csv("abc", rows) == 'a,b,c\r\n-1.5,-2e3,<=50K\r\n,,"a,""b"""\r\n'
