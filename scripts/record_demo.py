"""Record the README's animation, docs/images/demo.webp. Run it with .venv's Python."""

import io

from PIL import Image
from playwright.sync_api import Page

from benchmarks.lab_server import serve_lab
from sitebuild.tools import ROOT

SCENES = ("data=moons&method=gradient", "data=spiral&method=forest")
ROUNDS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 100)
FRAME_MS, LAST_FRAME_MS = 300, 1500


def capture_frame(page: Page, round_number: int) -> Image.Image:
    page.get_by_label("Round", exact=True).fill(str(round_number))
    page.get_by_label("Round", exact=True).blur()
    page.wait_for_timeout(FRAME_MS)  # the strip scrolls to the round
    return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    frames = []
    with serve_lab() as (server, browser):
        for scene in SCENES:
            page = browser.new_page(
                viewport={"width": 1366, "height": 768}, service_workers="block"
            )
            page.goto(f"{server.url}#v=2&{scene}")
            page.wait_for_selector("html[data-engine=ready][data-run=done]")
            frames += [capture_frame(page, round_number) for round_number in ROUNDS]
    durations = ([FRAME_MS] * (len(ROUNDS) - 1) + [LAST_FRAME_MS]) * len(SCENES)
    path = ROOT / "docs/images/demo.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, quality=70)


if __name__ == "__main__":
    main()
