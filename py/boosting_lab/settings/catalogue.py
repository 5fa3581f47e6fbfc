"""Every setting, in order: a setting's conditions may only name those listed before it."""

from boosting_lab.settings import (
    compare,
    data,
    effects,
    embed,
    exercises,
    inspect,
    learn,
    manual,
    model,
    prune,
    shap,
    tables,
    threshold,
    tuning,
    view,
)

LINK_VERSION = 2  # of links and experiment files; see migrations.py

_MODULES = (
    data,
    tables,
    model,
    view,
    inspect,
    manual,
    prune,
    tuning,
    compare,
    threshold,
    shap,
    effects,
    exercises,
    learn,
    embed,
)
SCHEMA = {setting.key: setting for module in _MODULES for setting in module.SETTINGS}
