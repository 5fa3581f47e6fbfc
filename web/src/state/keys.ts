/** Global keyboard shortcuts. */

import { isPresenting, stopPresenting } from "./layout";
import { seekRound, stepRounds, togglePlay } from "./playback";
import { isPartVisible, redo, setting, undo, updateSettings } from "./settings";

const TEXT_INPUT_SELECTOR = "input:not([type=range], [type=checkbox]), textarea, select, dialog";

export function listenForKeys(): void {
  // Space on a button presses it, unless the button only has the focus from being clicked.
  let clickedButton: Element | null = null;
  addEventListener("pointerdown", ({ target }) => {
    clickedButton = (target as Element).closest?.("button");
  });
  addEventListener("focusin", ({ target }) => {
    if (target !== clickedButton) clickedButton = null;
  });

  window.addEventListener("keydown", (event) => {
    const target = event.target as Element;
    if (event.defaultPrevented || event.altKey || target.closest?.(TEXT_INPUT_SELECTOR)) return;
    const action = getShortcutAction(event, target, target === clickedButton);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function getShortcutAction(event: KeyboardEvent, target: Element, wasClicked: boolean) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === "z") return event.shiftKey ? redo : undo;
    return key === "y" ? redo : undefined;
  }
  if (key === "escape") {
    const shouldStop = isPresenting.peek() && !setting.alone.peek();
    return shouldStop ? stopPresenting : () => updateSettings({ alone: undefined });
  }
  if (!isPartVisible("transport")) return undefined;
  // A presentation remote sends these two keys.
  if (isPresenting.peek() && key === "pageup") return () => stepRounds(-1);
  if (isPresenting.peek() && key === "pagedown") return () => stepRounds(1);
  if (key === " ") {
    const isActivatable = target.matches?.("button, summary, [type=checkbox], [role=button]");
    return isActivatable && !wasClicked ? undefined : togglePlay;
  }
  // Sliders and scrolling regions have their own use for the arrow keys.
  if (target.matches?.("input, section[tabindex='0'], div[tabindex='0']")) return undefined;
  const stepSize = event.shiftKey ? 10 : 1;
  if (key === "arrowleft") return () => stepRounds(-stepSize);
  if (key === "arrowright") return () => stepRounds(stepSize);
  return key === "home" ? () => seekRound(0) : undefined;
}
