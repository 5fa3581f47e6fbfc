"""Validation for settings that come from outside the page's own controls."""

from dataclasses import dataclass
from typing import Any

from boosting_lab.rpc.handler import register_handler
from boosting_lab.runs.session import Session
from boosting_lab.settings import check_settings


@dataclass(frozen=True)
class ValidateSettingsRequest:
    settings: dict[str, Any]


@register_handler
def validate_settings(session: Session, request: ValidateSettingsRequest) -> dict[str, str]:
    """An error message for each invalid key."""
    return check_settings(request.settings)[1]
