import pytest

from boosting_lab.settings import check_settings, format_link, get_fit_settings, parse_settings
from boosting_lab.settings.comparison import get_comparison_settings


def test_the_second_configuration_shares_the_data_and_nothing_of_the_method():
    data = {"data": "chirp", "noise": 0.6, "edits": "3"}
    first = parse_settings({**data, "trees": 7, "depth": 9, "versus": "adaboost,rate_0.5,stop_1"})
    alone = parse_settings({**data, "method": "adaboost", "rate": 0.5, "stop": 1})
    assert get_fit_settings(get_comparison_settings(first)) == get_fit_settings(alone)
    assert format_link(first).endswith("versus=adaboost,rate_0.5,stop_1")


def test_a_choice_for_the_other_task_falls_back_to_the_default():
    settings = parse_settings({"data": "wave", "versus": "adaboost,learner_logistic"})
    assert get_comparison_settings(settings)["learner"] == "tree"


@pytest.mark.parametrize(
    ("versus", "cause"),
    [
        ("woods", "“method” must be one of"),
        ("forest,depth_99", "“depth” must be a whole number from 1 to 20"),
        ("forest,depth", "“depth” must be a whole number"),
        ("forest,noise_0.5", "lists “noise_0.5”"),
    ],
)
def test_a_bad_second_configuration_is_reported_with_its_cause(versus, cause):
    settings, problems = check_settings({"versus": versus, "depth": 2})
    assert problems["versus"].startswith("“versus” ")
    assert cause in problems["versus"]
    assert (settings["versus"], settings["depth"]) == ("", 2)


@pytest.mark.parametrize(
    ("data", "versus", "expected"),
    [
        ("moons", "extra,features_2", {"method": "extra", "features": 2}),
        ("moons", "gradient,loss_exponential", {"loss": "exponential"}),
        ("wave", "gradient,loss_quantile,quantile_0.2", {"loss": "quantile", "quantile": 0.2}),
        ("diabetes", "gradient,loss_poisson", {"loss": "poisson"}),
    ],
)
def test_versus_accepts_registered_methods_and_losses(data, versus, expected):
    settings = get_comparison_settings(parse_settings({"data": data, "versus": versus}))
    assert {key: settings[key] for key in expected} == expected
