"""The service worker, with the list of files that it caches for offline use."""

import base64
import hashlib
from pathlib import Path

from .bundle import bundle_entry_point

# If a host or its cache still serves an old copy of this, the install fails and is tried again
# later, rather than cache an old page beside new assets.
INTEGRITY_CHECKED = "index.html"
NETWORK_FIRST = "lessons.json"  # see web/src/offline/service-worker.ts


def write_service_worker(site: Path) -> None:
    """Every file of the site is listed, so a feature added later works offline too."""
    entries: list[dict[str, str | None]] = []
    for file in sorted(site.rglob("*")):
        url = file.relative_to(site).as_posix()
        if file.is_dir() or file.name.startswith(".") or url == NETWORK_FIRST:
            continue
        if url.startswith("assets/"):  # its name already changes with its content
            entries.append({"url": url, "revision": None})
        else:
            revision = (
                "sha256-" + base64.b64encode(hashlib.sha256(file.read_bytes()).digest()).decode()
            )
            entries.append({"url": url, "revision": revision})
            if url == INTEGRITY_CHECKED:
                entries[-1]["integrity"] = revision
    constants = {"SITE_FILES": entries, "process.env.NODE_ENV": "production"}
    worker = bundle_entry_point("src/offline/service-worker.ts", site, constants, module=False)
    (site / worker.script).rename(site / "sw.js")
