"""The second compared configuration, which a link holds as `versus=gradient,depth_1,rate_0.5`."""

from boosting_lab.errors import InputError
from boosting_lab.settings import SCHEMA, Settings, check_settings

METHOD_KEYS = tuple(key for key, setting in SCHEMA.items() if setting.group in ("method", "more"))


def get_comparison_settings(settings: Settings) -> Settings:
    """The same data under the method of `versus`. What that leaves out takes its default."""
    method, *pairs = settings["versus"].split(",")
    overrides = {"method": method}
    for pair in pairs:
        key, _, value = pair.partition("_")
        if key not in METHOD_KEYS:
            raise InputError(f"lists “{pair[:40]}”, which is not a method's setting like depth_3")
        overrides[key] = value
    shared = {key: value for key, value in settings.items() if key not in (*METHOD_KEYS, "versus")}
    comparison_settings, problems = check_settings(shared | overrides)
    for key, value in overrides.items():
        # A choice that suits only the other task falls back to the default, as it does in the page.
        if key in problems and all(option.value != value for option in SCHEMA[key].options):
            raise InputError(f"has a bad setting: {problems[key].removesuffix('.')}")
    return comparison_settings
