from playwright.sync_api import expect

COUNT_MESSAGES_SCRIPT = """() => {
  window.messagesSent = 0;
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...message) {
    window.messagesSent++;
    post.apply(this, message);
  };
}"""


def expect_round(lab):
    return expect(lab.page.locator("[data-figure=round]"))


def test_play_starts_from_the_beginning_and_stops_at_the_end(lab):
    lab.open(trees=12, speed=8)
    rounds, labels = (
        lab.record_texts("[data-figure=round]"),
        lab.record_texts(".playback-controls .play"),
    )
    lab.get_button("Play").click()
    expect(lab.get_button("Play")).to_be_visible()
    assert labels() == ["Play", "Pause", "Play"]
    played = [int(text) for text in rounds()[1:]]
    assert played == sorted(played)
    assert played[0] == 0 < played[1] < played[-1] == 12


def test_keys_step_and_play_even_after_a_button_was_clicked(lab):
    lab.open(round=5, speed=1).click_button("Step forward")
    for key, expected in [
        ("ArrowRight", 7),
        ("ArrowLeft", 6),
        ("Shift+ArrowRight", 16),
        ("Home", 0),
    ]:
        lab.page.keyboard.press(key)
        expect_round(lab).to_have_text(str(expected))
    lab.page.keyboard.press("Space")
    expect(lab.get_button("Pause")).to_be_visible()
    lab.page.keyboard.press("Space")
    expect(lab.get_button("Play")).to_be_visible()


def test_scrubbing_by_any_means_sends_no_message_to_the_worker(lab):
    lab.open(trees=100, round=1)
    lab.page.evaluate(COUNT_MESSAGES_SCRIPT)
    lab.page.get_by_role("slider", name="Round").fill("37")
    expect_round(lab).to_have_text("37")
    lab.click_button("Rewind")
    expect_round(lab).to_have_text("0")
    lab.page.locator(".curves canvas").click()
    assert 35 < int(lab.get_figure("round")) < 55
    assert lab.page.evaluate("messagesSent") == 0
    lab.enter_value("Depth", 2)
    assert lab.page.evaluate("messagesSent") > 0


def test_a_round_looks_the_same_however_it_was_reached(lab):
    to_data_url = "canvas => canvas.toDataURL()"
    expected_image = lab.open(round=40).map.evaluate(to_data_url)
    for round_index in (90, 3, 70, 40):
        lab.page.get_by_role("slider", name="Round").fill(str(round_index))
    assert lab.wait_until_idle().map.evaluate(to_data_url) == expected_image
    assert lab.click_button("Step back").map.evaluate(to_data_url) != expected_image
