"""The lab in a Jupyter notebook."""

import html
from dataclasses import dataclass
from functools import cache

from boosting_lab.errors import InputError


@dataclass(frozen=True)
class LabFrame:
    """What a notebook displays as a running lab."""

    url: str
    height: int

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        # Jupyter strips the frame from an untrusted notebook, and keeps the paragraph.
        return (
            f'<iframe src="{url}" title="Boosting Lab" width="100%" '
            f'height="{self.height}" style="border:0" allow="clipboard-write"></iframe>'
            f'<p><a href="{url}" target="_blank" rel="noopener">Open the lab in a new tab</a>. '
            "If no lab appears above, run this cell again.</p>"
        )


def show(*, site: str | None = None, height: int = 720, **settings: object) -> LabFrame:
    """The lab with these settings, which are the keys of a link: `show(method="forest")`.

    Make it the last line of a cell. The lab is served from the kernel's computer. If the browser
    is on another one (JupyterHub, Colab), give the address of a deployed lab as `site`.
    """
    # Imported here so that `import boosting_lab` stays light for those who only fit models.
    from boosting_lab.settings import format_link, parse_settings

    fragment = format_link(parse_settings({"embed": True, **settings}))
    if not isinstance(height, int) or height <= 0:
        raise InputError(f"height must be a number of pixels, not {height!r}.")
    if site is not None and not site.startswith(("https://", "http://")):
        raise InputError(f"site must be a web address that starts with https://, not {site!r}.")
    return LabFrame((site or start_local_server()).partition("#")[0] + fragment, height)


@cache
def start_local_server() -> str:
    """Start one server, which lives as long as the kernel, and return its URL."""
    from boosting_lab.cli.serve import serve_in_background

    return serve_in_background()
