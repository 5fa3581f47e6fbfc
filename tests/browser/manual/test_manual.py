"""Building a tree by hand, by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages.lab_page import LabPage
from tests.browser.pages.touch import swipe
from tests.browser.share.test_dialog import download_file, open_experiment
from tests.browser.share.test_exports import download_picture
from tests.browser.tables.test_tables import open_preview

XOR_SPLITS = "1_0~L2_0~R2_0"


def open_panel(lab, **settings):
    return lab.open(method="tree", panel="manual", **settings)


def get_splits(lab):
    return lab.wait_until_idle().get_link_settings().get("splits")


def test_drawn_tree_beats_cart_on_xor(lab):
    open_panel(lab, data="xor")
    lab.drag((0.2, 2), (0, -1)).drag((-2.5, 0.1), (-1, 0)).drag((2.5, 0.1), (1, 0))
    assert get_splits(lab) == XOR_SPLITS
    expect(lab.page.locator(".manual-race")).to_contain_text("Training and test: you win")
    test_error = lab.get_figure("manual-test").removeprefix("★ ")

    lab.drag((0, 2), (1, 2))  # moves the root's split, as one undo step
    assert get_splits(lab) == "1_1~L2_0~R2_0"
    assert test_error not in lab.get_figure("manual-test")
    assert get_splits(lab.click_button("Undo")) == XOR_SPLITS
    _, exported_text = download_picture(lab, "Map")
    assert {"Your tree on XOR, 4 leaves", f"Test error {test_error}"} <= {
        *exported_text.splitlines()
    }

    lab.tap(-1, 0).click_button("Remove split")
    assert get_splits(lab) == "1_0~R2_0"
    assert get_splits(lab.click_button("Let CART finish")).startswith("1_0~L2_")
    assert lab.get_figure("manual-leaves") == lab.get_figure("greedy-leaves") != "3"


@pytest.mark.slow
def test_own_table_by_keyboard_survives_its_link_and_experiment_file(lab):
    rows = [
        f"{'' if n % 9 == 0 else n * 7 % 40},{['oak', 'elm', 'ash'][n % 3]},"
        f"2021-{n * 5 % 12 + 1:02}-{n % 27 + 1:02},{['tall', 'short'][n % 3 > 0]}"
        for n in range(90)
    ]
    content = "\n".join(["girth,species,planted,label", *rows]).encode()
    open_preview(open_panel(lab), content)
    lab.click_button("Use this table")
    feature_select = lab.page.get_by_label("Feature to split on")
    feature_select.select_option(label="planted")
    lab.enter_value("Threshold", "2021-07-01T00:00")
    date_split = get_splits(lab)
    assert date_split.startswith("3_2021.495")
    lab.page.get_by_label("Threshold slider").press("ArrowRight")
    assert get_splits(lab) > date_split

    lab.page.get_by_role("application", name="Tree diagram").press("ArrowLeft")
    feature_select.select_option(label="girth")
    lab.page.get_by_label("missing value").select_option("L")
    assert get_splits(lab).endswith("_L")
    lab.click_button("Best split here").page.get_by_role("checkbox", name="elm").press("Space")
    assert get_splits(lab).split("~")[1] in ("L2_c0", "L2_c1.2")
    link, test_error = lab.get_link_settings(), lab.get_figure("manual-test")
    experiment = download_file(lab, "Save experiment").read_bytes()

    del link["table"]  # as Share gives it
    open_preview(lab.open(**link), content)
    assert get_splits(lab.click_button("Use this table")) == link["splits"]
    open_experiment(lab.open(), experiment)
    expect(lab.page.locator("[data-figure=manual-test]")).to_have_text(test_error)


def test_bad_values_name_their_cause(lab):
    open_panel(lab, splits="1_0~LL2_0")
    expect(lab.page.get_by_text("whose parent node has no split")).to_be_visible()
    open_panel(lab, splits="3_0")
    expect(lab.page.get_by_text("feature 3, and the data set has 2 features")).to_be_visible()
    assert get_splits(lab.click_button("Start over")) is None
    assert lab.get_figure("manual-leaves") == "1"


@pytest.mark.slow
def test_touch_draws_a_regression_split_that_survives_a_reload(new_page, site_url):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    lab = open_panel(LabPage(page, site_url), data="wave")
    box, (x, y) = lab.map.bounding_box(), lab.to_canvas_position(0, 2)
    swipe(page, (box["x"] + x, box["y"] + y), (0, 60))
    assert get_splits(lab) == "1_0"
    gain = lab.get_figure("manual-gain")
    page.reload()
    assert float(lab.wait_until_idle().get_figure("manual-gain")) == float(gain) > 0
