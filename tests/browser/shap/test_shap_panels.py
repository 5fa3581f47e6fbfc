"""The SHAP and Similar rows panels."""

from playwright.sync_api import expect

SETTINGS = {"trees": 6, "points": 60}


def test_worked_sum_equals_the_bar_of_the_tapped_spot(lab):
    lab.open(panel="shap", **SETTINGS).tap(0.3, -2.8)
    assert lab.get_link_settings()["point"].startswith("spot_")
    bar_value = lab.get_figure("shap-value")
    lab.page.locator(".waterfall button").first.click()
    lab.wait_until_idle()
    assert lab.get_link_settings()["shap"] == "why"
    assert lab.get_figure("shap-sum") == bar_value
    lab.click_button("Next row")
    assert lab.get_link_settings()["point"] == "train_0"
    assert lab.get_figure("shap-sum") != bar_value


def test_beeswarm_stops_and_restarts_and_a_dot_picks_its_row(lab):
    lab.open(panel="shap", **SETTINGS)
    with lab.hold_replies():
        lab.get_button("All rows").click()
        lab.get_button("Stop").dblclick()
    lab.wait_until_idle()
    assert lab.get_figure("shap-rows") == "Stopped"
    lab.click_button("Run again")
    assert lab.get_figure("shap-rows") == "All 60 training rows, 6 trees"
    chart = lab.page.locator(".shap-chart canvas")
    # Press along the centre line of the second swarm.
    box = chart.bounding_box()
    for x in range(40, int(box["width"]), 25):
        lab.page.mouse.click(box["x"] + x, box["y"] + 0.75 * (box["height"] - 58) + 8)
    assert lab.get_link_settings()["point"].startswith("train_")


def test_similar_rows_ask_for_a_forest_and_a_neighbour_can_be_picked(lab):
    lab.open(panel="proximity", point="train_3", **SETTINGS)
    lab.click_button("Switch to a random forest")
    neighbours = lab.page.locator(".proximity-table button")
    expect(neighbours).to_have_count(8)
    row_number = int(neighbours.first.inner_text())
    neighbours.first.click()
    lab.wait_until_idle()
    assert lab.get_link_settings()["point"] == f"train_{row_number - 1}"
    expect(lab.page.locator(".panel h2")).to_contain_text(f"Training row {row_number},")
