from urllib.parse import parse_qsl

import pytest

from boosting_lab.errors import InputError
from boosting_lab.settings import (
    SCHEMA,
    check_settings,
    format_link,
    get_fit_settings,
    parse_settings,
)


def test_link_values_are_converted_to_their_types():
    settings = parse_settings({"v": "1", "trees": "60", "rate": "0.5", "stop": "1", "data": "xor"})
    assert [settings[key] for key in ("trees", "rate", "stop", "data")] == [60, 0.5, True, "xor"]
    assert isinstance(settings["trees"], int)


def test_defaults_follow_the_method_and_the_data():
    assert parse_settings({"method": "adaboost"})["depth"] == 1
    assert parse_settings({"method": "adaboost"})["rate"] == 1
    assert parse_settings({"task": "regression"})["data"] == "wave"
    assert parse_settings({"data": "chirp"})["task"] == "regression"


def test_a_setting_that_does_not_apply_cannot_change_the_fit():
    plain, with_inapplicable = (
        {"method": "forest"},
        {"method": "forest", "rate": 2, "stop": 1, "round": 3},
    )
    assert get_fit_settings(parse_settings(plain)) == get_fit_settings(
        parse_settings(with_inapplicable)
    )
    assert parse_settings(with_inapplicable)["stop"] is False


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("trees", "abc"),
        ("trees", "5001"),
        ("trees", "2.5"),
        ("trees", ""),
        ("trees", True),
        ("rate", "nan"),
        ("rate", "inf"),
        ("points", -1),
        ("method", "xgboost"),
        ("data", ["moons"]),
        ("stop", "maybe"),
        ("edits", "1_2"),
        ("edits", None),
        ("point", "somewhere"),
        ("hide", "everything"),
        ("v", "3"),
        ("colour", "red"),
    ],
)
def test_a_bad_value_is_reported_by_its_key_and_the_rest_is_kept(key, value):
    settings, error_messages = check_settings({"depth": 5, key: value})
    assert list(error_messages) == [key]
    assert f"“{key}”" in error_messages[key]
    assert settings == parse_settings({"depth": 5})


def test_data_of_the_other_task_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"“data” must be one of moons, .* not “wave”"):
        parse_settings({"task": "classification", "data": "wave"})


@pytest.mark.parametrize(
    "raw_settings",
    [
        {},
        {"task": "regression"},
        {"data": "steps", "method": "adaboost", "depth": 1, "round": 4},
        {"stop": True, "newton": False, "edits": "3~5000_1_-1.5_0", "hide": "strip,noise"},
    ],
)
def test_a_link_opens_the_settings_it_was_made_from(raw_settings):
    settings = parse_settings(raw_settings)
    assert parse_settings(dict(parse_qsl(format_link(settings)[1:]))) == settings


def test_conditions_name_only_earlier_settings():
    keys = list(SCHEMA)
    for position, setting in enumerate(SCHEMA.values()):
        conditions = [setting.when, *(option.when for option in setting.options)]
        assert {key for when in conditions for key in when} <= set(keys[:position]), setting.key
