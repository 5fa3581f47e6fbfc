"""A teacher's page on another site, with labs in frames."""

from playwright.sync_api import expect

from tests.browser.pages.lab_page import format_fragment

MINIMAL_SANDBOX = "allow-scripts allow-same-origin"

RECORD_REPLIES_SCRIPT = """<script>
window.replies = [];
addEventListener("message", ({ data }) => replies.push(data));
</script>"""

# Posts each message at once, and waits until there are as many replies.
POST_MESSAGES_SCRIPT = """async (messages) => {
  const before = replies.length;
  for (const rest of messages) frames[0].postMessage({ type: "boosting-lab:set", ...rest }, "*");
  while (replies.length < before + messages.length) {
    await new Promise((resolve) => addEventListener("message", resolve, { once: true }));
  }
  return replies.slice(before);
}"""


class Host:
    def __init__(self, page, server, lab_url):
        self.page, self.server, self.lab_url = page, server, lab_url
        self.lab = page.frame_locator("iframe").first

    def build_iframe(self, sandbox=MINIMAL_SANDBOX, **settings):
        address = self.lab_url + format_fragment(embed=1, **settings)
        return f'<iframe src="{address}" width="100%" height="640" sandbox="{sandbox}"></iframe>'

    def open(self, *parts, wait_until="load"):
        head = "<!doctype html><meta name=viewport content='width=device-width'>"
        head += "<link rel=icon href=data:,><style>body{margin:0} iframe{border:0}</style>"
        (self.server.directory / "index.html").write_text(
            head + RECORD_REPLIES_SCRIPT + "".join(parts)
        )
        self.page.goto(self.server.url, wait_until=wait_until)
        return self

    def wait_until_idle(self):
        done = self.lab.locator("html[data-engine=ready][data-run=done]")
        expect(done).to_be_attached()
        return self

    def post_messages(self, *messages):
        return self.page.evaluate(POST_MESSAGES_SCRIPT, list(messages))

    def set_settings(self, reset=False, **settings):
        (reply,) = self.post_messages({"settings": settings, "reset": reset})
        return reply


def build_spacer(pixels):
    return f'<div style="height:{pixels}px"></div>'
