import pytest

from boosting_lab.errors import InputError
from boosting_lab.settings import parse_settings
from boosting_lab.settings.experiment import read_experiment, remove_defaults

GOOD = {"format": "boosting-lab-experiment", "version": 1, "settings": {"trees": 7}}


def test_a_file_opens_like_the_link_with_its_keys_whatever_else_it_holds():
    assert read_experiment({**GOOD, "comment": "week 3"}) == parse_settings({"trees": "7"})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "nbformat"}, "not a Boosting Lab experiment"),
        ({"version": 3, "settings": "a new shape"}, "newer Boosting Lab, as version 3"),
        ({"version": "1"}, "“version” must be a whole number"),
        ({"version": True}, "“version” must be a whole number"),
        ({"settings": [7]}, "“settings” must be an object"),
        ({"settings": {"trees": 0}}, "“trees” must be a whole number from 1 to 5,000"),
        ({"settings": {"edits": {"x": 1}}}, "“edits” must be text"),
        ({"settings": {"data": ["wave"]}}, "“data” must be one of"),
        ({"settings": {"data": "table"}}, "holds no “table”"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        read_experiment({**GOOD, **change})


@pytest.mark.parametrize(
    "chosen",
    [{}, {"method": "forest", "depth": 3}, {"task": "regression", "method": "adaboost"}],
)
def test_dropping_defaults_leaves_what_was_chosen(chosen):
    assert remove_defaults(parse_settings(chosen)) == chosen


def test_hide_takes_parts_and_controls_and_names_anything_else():
    assert parse_settings({"hide": "strip,depth"})["hide"] == "strip,depth"
    with pytest.raises(InputError, match="“hide” lists “map”"):
        parse_settings({"hide": "strip,map"})
