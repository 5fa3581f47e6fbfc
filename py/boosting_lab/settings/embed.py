"""Settings for a lab inside another page."""

from boosting_lab.errors import InputError
from boosting_lab.settings import data, model
from boosting_lab.settings.schema import Setting, Settings

PARTS = ("data", "method", "settings", "tools", "transport", "curves", "panels", "strip")
_CONTROLS = {setting.key for setting in (*data.SETTINGS, *model.SETTINGS)}


def _check_hidden(text: str, settings: Settings) -> None:
    for name in text.split(","):
        if name not in PARTS and name not in _CONTROLS:
            raise InputError(f"lists “{name[:40]}”, which is not a part of the lab or a setting")


SETTINGS = (
    Setting("embed", False, "Embedded", "Trim the header to suit a frame.", "view"),
    Setting(
        "hide",
        "",
        "Hidden parts",
        f"Parts ({', '.join(PARTS)}) or the keys of single controls, separated by commas.",
        "view",
        check=_check_hidden,
    ),
    Setting("autoplay", False, "Autoplay", "Play from the start once in view.", "view"),
)
