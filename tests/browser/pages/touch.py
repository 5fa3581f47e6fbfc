"""Touch input through the DevTools protocol, so that the browser itself decides what scrolls."""

import numpy as np

STEP_PIXELS = 6


def swipe(page, start, offset):
    """Press at `start`, move by `offset` (both in viewport pixels), and release without a fling."""
    session = page.context.new_cdp_session(page)

    def dispatch(event_type, *positions):
        points = [{"x": float(x), "y": float(y)} for x, y in positions]
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})

    end = np.add(start, offset)
    dispatch("touchStart", start)
    for position in np.linspace(start, end, int(np.hypot(*offset)) // STEP_PIXELS + 1)[1:]:
        dispatch("touchMove", position)
    page.wait_for_timeout(100)  # a pause resets the velocity that would start a fling
    dispatch("touchEnd")
    session.detach()


def scroll_to_point(locator, x_fraction=0.5):
    """Centre an element in the viewport and return a position at this fraction of its width."""
    locator.evaluate("element => element.scrollIntoView({ block: 'center' })")
    box = locator.bounding_box()
    return box["x"] + x_fraction * box["width"], box["y"] + box["height"] / 2
