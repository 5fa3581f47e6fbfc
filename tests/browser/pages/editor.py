"""Drives the code editor."""

PASTE_SCRIPT = """(editor, source) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", source);
  editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def replace_code(page, label, source):
    """Select all and paste. `fill` makes Chromium write inline styles, which the policy reports."""
    editor = page.get_by_role("textbox", name=label)
    editor.press("ControlOrMeta+a")
    editor.evaluate(PASTE_SCRIPT, source)
