"""Puts the built site in the wheel, so that installing a wheel needs no Node."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        from sitebuild.site import build_site

        self.temporary_directory = tempfile.TemporaryDirectory()
        if version != "editable":  # an editable install serves the checkout's dist/site
            site = Path(self.temporary_directory.name) / "site"
            build_site(site)
            build_data["force_include"][str(site)] = "boosting_lab/site"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.temporary_directory.cleanup()
