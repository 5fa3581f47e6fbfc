// Drives the third lab from this page's own buttons, and reports its replies.
const frame = document.getElementById("gradient");
const result = document.getElementById("result");
const buttons = document.querySelectorAll("#rates button");
const labOrigin = new URL(frame.src).origin;

// A message posted before the frame has a page is lost. The window loads after its frames do.
const loaded = new Promise((resolve) => addEventListener("load", resolve));

for (const button of buttons) {
  button.addEventListener("click", async () => {
    for (const other of buttons) other.setAttribute("aria-pressed", other === button);
    result.textContent = "Fitting…";
    await loaded;
    const settings = { rate: Number(button.value) };
    frame.contentWindow.postMessage({ type: "boosting-lab:set", settings }, labOrigin);
  });
}

addEventListener("message", ({ source, origin, data }) => {
  if (source !== frame.contentWindow || origin !== labOrigin) return;
  if (data.type === "boosting-lab:done") {
    const best = Math.min(...data.test);
    result.textContent =
      `At rate ${data.settings.rate}, test MSE is lowest in round ${data.test.indexOf(best) + 1}: ` +
      `${best.toFixed(3)}. It ends at ${data.test.at(-1).toFixed(3)}.`;
  } else if (data.type === "boosting-lab:error" && !data.superseded) {
    result.textContent = data.message;
  }
});
