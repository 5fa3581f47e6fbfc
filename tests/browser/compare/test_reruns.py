"""“Is it luck?” shows what the engine finds on thirty fresh samples."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.engine.rendering.test_repeated_runs import collect_reports


def get_progress(lab):
    return lab.page.locator("[data-figure=reruns]")


def wait_for_reruns(lab, text="30 fresh samples"):
    expect(get_progress(lab)).to_have_text(text)
    return lab


@pytest.mark.slow
def test_two_configurations_are_rerun_and_the_figures_follow_the_timeline(lab):
    wait_for_reruns(lab.open(panel="luck", trees=3, depth=1, versus="forest,trees_5"))
    report = collect_reports(
        {"trees": 3, "depth": 1}, {"method": "forest", "trees": 5}, sample_count=30
    )[-1]
    bands = [side.bands["error"]["test"] for side in report.summaries]
    assert lab.get_figure("mean-1") == f"{bands[0].mean[5]:.1%}"
    assert lab.get_figure("band-2") == f"{bands[1].low[5]:.1%} to {bands[1].high[5]:.1%}"
    assert lab.get_figure("errors-2") == f"{report.summaries[1].error_correlation:.2f}"
    assert lab.get_figure("rho-2") == f"{report.summaries[1].sampling_correlation:.2f}"
    wins = report.paired_comparisons["error"].second_win_counts[5]
    assert f"(Random forest) has the lower test error on {wins} of 30" in lab.get_figure("verdict")
    assert "unlikely to be luck" in lab.get_figure("verdict")

    lab.click_button("2 Random forest")
    share = np.mean(report.summaries[1].dispersion[-1] > 0)
    label = re.compile(f"Random forest at 5 trees. .* on {share:.0%} of the map")
    expect(lab.page.get_by_role("img", name=label)).to_be_visible()

    lab.click_button("Rewind")
    assert lab.get_figure("verdict") == "The set-ups tie on 30 of 30. Nothing tells them apart."
    lab.click_button("Step forward")
    assert lab.get_figure("mean-2") == f"{bands[1].mean[1]:.1%}"

    lab.page.get_by_label("Against a second set-up").uncheck()
    wait_for_reruns(lab.wait_until_idle())
    expect(lab.page.locator("[data-figure=verdict]")).to_have_count(0)
    assert (lab.get_link_settings()["both"], lab.get_link_settings()["versus"]) == (
        "0",
        "forest,trees_5",
    )


def test_bias_variance_and_noise_add_up_on_screen(lab):
    wait_for_reruns(lab.open(panel="luck", data="wave", method="tree", depth=4, noise=0.5))
    bias, variance, noise, total, measured = (
        float(lab.get_figure(f"{name}-1"))
        for name in ("bias", "variance", "noise", "expected", "mean")
    )
    assert noise == 0.25
    assert bias + variance + noise == pytest.approx(total, abs=1e-3)
    assert total == pytest.approx(measured, rel=0.05)


def test_reruns_can_be_stopped_and_keep_what_they_have(lab):
    with lab.open(trees=400, panel="prune").hold_replies(after_text=" of 30 fresh"):
        lab.get_button("Is it luck?").click()
        expect(get_progress(lab)).to_have_text(re.compile(r"^\d+ of 30"))
        lab.wait_for_held_reply()
        lab.get_button("Stop").click()
        stopped = get_progress(lab).inner_text(), lab.get_figure("mean-1")
    assert stopped[0].startswith("Stopped: ")
    lab.wait_until_idle()  # the reports that were under way have now come, too late
    assert (get_progress(lab).inner_text(), lab.get_figure("mean-1")) == stopped
    with lab.hold_replies():
        lab.get_button("Run again").click()
        expect(lab.get_button("Stop")).to_be_visible()
    wait_for_reruns(lab.enter_value("Trees", 2))


def test_a_table_is_split_afresh_and_the_verdict_is_hedged(lab):
    lab.open(panel="luck", data="penguins", method="tree", depth=1, versus="tree,depth_3")
    wait_for_reruns(lab, "30 fresh splits")
    assert "(Depth: 3) has the lower test error on 30 of 30" in lab.get_figure("verdict")
    assert "not independent" in lab.get_figure("verdict")


def test_an_empty_sheet_says_what_it_needs(lab):
    lab.open(panel="luck", data="blank")
    expect(lab.page.locator(".reruns [role=alert]")).to_contain_text("Add at least 8")


def test_one_rerun_shows_no_spread(lab):
    lab.open(data="wave", method="extra", trees=60, versus="gradient,loss_quantile", panel="prune")
    with lab.hold_replies(after_text="1 of 30 fresh"):
        lab.get_button("Is it luck?").click()
        lab.wait_for_held_reply()
        lab.get_button("Stop").click()
    expect(get_progress(lab)).to_have_text("Stopped: 1 of 30 fresh samples")
    assert [lab.get_figure(name) for name in ("band-1", "rho-1", "errors-2")] == ["–"] * 3
    panel = lab.page.locator(".reruns")
    expect(panel).to_contain_text("It takes a second rerun")
    expect(panel).to_contain_text("Set-up 2 minimises the Quantile loss")
    expect(panel).not_to_contain_text("Bias")
    expect(lab.page.get_by_text("fits disagree")).to_have_count(0)
    assert "That could be luck" in lab.get_figure("verdict")
