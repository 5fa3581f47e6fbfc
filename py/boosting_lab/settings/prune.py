"""Settings for pruning a tree by hand."""

import re

from boosting_lab.errors import InputError
from boosting_lab.settings.model import select_methods
from boosting_lab.settings.schema import Setting

ROOT_NAME = "root"  # the root's path is empty, and so is a list of no paths


def parse_pruned_paths(text: str) -> tuple[str, ...]:
    """The node paths in a value of `pruned`."""
    names = text.split(",") if text else []
    if not all(re.fullmatch(f"[LR]+|{ROOT_NAME}", name) for name in names):
        raise InputError(f"must list paths like LR,RRL, not “{text[:40]}”")
    return tuple(name.removeprefix(ROOT_NAME) for name in names)


SETTINGS = (
    Setting(
        "pruned",
        "",
        "Pruned by hand",
        "The nodes that become leaves after pruning by `alpha`, as paths from the root: `LR,RRL`.",
        "source",
        when=select_methods(lambda spec: not spec.is_ensemble),
        check=lambda text, settings: parse_pruned_paths(text),
    ),
)
