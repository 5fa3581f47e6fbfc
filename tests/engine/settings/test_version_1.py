"""What people have stored must open in every later release, and show what it showed.

If one of these fails, links in course pages have changed their meaning. Keep the old behaviour
for `v=1` and give the new one a new version; do not record the results again.
"""

from urllib.parse import parse_qsl

import pytest

from boosting_lab.settings import SCHEMA, parse_settings
from tests.engine.settings.stored import EXPECTED, get_results, run_experiment_file, run_link


def assert_same(run, expected):
    assert get_results(run) == {
        key: pytest.approx(value, rel=1e-6) for key, value in expected.items()
    }


@pytest.mark.parametrize("link", EXPECTED["links"])
def test_a_stored_link_gives_its_stored_results(link):
    assert_same(run_link(link), EXPECTED["links"][link])


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_a_stored_file_gives_its_stored_results(name):
    assert_same(run_experiment_file(name), EXPECTED["files"][name])


@pytest.mark.parametrize("link", EXPECTED["special_defaults"])
def test_a_key_that_a_link_omits_keeps_its_default(link):
    given = dict(parse_qsl(link))
    expected = {**EXPECTED["defaults"], **EXPECTED["special_defaults"][link], **given}
    if expected["task"] == "classification":
        expected["loss"] = "log"  # in version 1 the key did not apply, and log loss was always used
    settings = parse_settings({**given, "v": 1})
    assert {key: settings[key] for key in expected} == expected


def test_every_value_that_a_link_could_hold_is_still_allowed():
    for key, (low, high) in EXPECTED["ranges"].items():
        assert SCHEMA[key].range.low <= low <= high <= SCHEMA[key].range.high, key
    for key, values in EXPECTED["options"].items():
        assert set(values) <= {option.value for option in SCHEMA[key].options}, key


@pytest.mark.parametrize(
    ("link", "expected_holdout"),
    [
        ("v=1&data=table", "random"),
        ("v=2&data=table", "auto"),
        ("v=1&data=table&holdout=last", "last"),
    ],
)
def test_a_version_1_link_to_an_own_table_keeps_the_random_split(link, expected_holdout):
    assert parse_settings(dict(parse_qsl(link)))["holdout"] == expected_holdout


@pytest.mark.parametrize(
    ("name", "expected_classes"),
    [
        ("cyrillic.json", {"да", "нет"}),
        ("japanese.json", {"はい", "いいえ"}),
        ("spanish.json", {"sí", "no"}),
        ("invalid-byte.json", {"früh", "spät"}),
    ],
)
def test_a_stored_file_keeps_the_text_of_its_labels(name, expected_classes):
    assert set(run_experiment_file(name).dataset.classes) == expected_classes
