import re

from playwright.sync_api import expect

READ_MAP_SCRIPT = "canvas => canvas.toDataURL()"


def test_editing_a_row_changes_its_prediction_waterfall_slice_and_link(lab):
    lab.open(data="penguins", trees=5, x=2, y=3, panel="whatif")
    page, prediction = lab.page, lab.page.locator("[data-figure=whatif-prediction]")
    expect(page.get_by_text("A slice: the other features")).to_be_visible()
    original_text, original_map = prediction.inner_text(), lab.map.evaluate(READ_MAP_SCRIPT)

    page.get_by_label("island", exact=True).select_option(label="(missing)")
    flipper = page.get_by_role("spinbutton", name="flipper")
    flipper.fill("230" if float(flipper.input_value()) < 206 else "175")
    lab.wait_until_idle()
    expect(prediction).not_to_have_text(original_text)
    expect(page.locator(".waterfall")).to_contain_text(f"= {flipper.input_value()}")
    assert lab.map.evaluate(READ_MAP_SCRIPT) != original_map
    page.wait_for_url(re.compile(r"whatif=train_\d+(~|%7E)1_(~|%7E)4_(230|175)"))

    lab.click_button("Restore all")
    expect(prediction).to_have_text(original_text)


def test_the_effect_report_varies_two_features_beside_the_averaged_map(lab):
    lab.open(data="penguins", trees=5, panel="evaluate", report="dependence", vary=1)
    expect(lab.page.get_by_text("class scores averaged over")).to_be_visible()
    expect(lab.page.get_by_role("img", name="Adelie by island: ")).to_be_visible()
    lab.page.get_by_label("Together with").select_option(index=1)
    expect(lab.page.get_by_role("img", name="by island and bill_length_mm")).to_be_visible()
