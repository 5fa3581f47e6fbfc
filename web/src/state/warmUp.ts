/**
 * A browser first compiles WebAssembly quickly and badly, and optimises only the code that runs a
 * lot. So that the user's first changes do not pay for that, an idle lab fits throwaway models.
 */

import { effect } from "@preact/signals";
import { callEngine, engineStatus } from "../rpc/client";
import { isRunComplete } from "./completion";
import { setting } from "./settings";

/** A press or a key comes before the change that it makes, which then finds the engine free. */
const INPUT_EVENTS = ["pointerdown", "keydown"];

export function warmUpEngine(): void {
  const controller = new AbortController();
  const { signal } = controller;
  let hasStarted = false;
  const dispose = effect(() => {
    const isIdle = engineStatus.value.state === "ready" && isRunComplete.value;
    if (hasStarted && !isIdle) controller.abort();
    if (hasStarted || !isIdle) return;
    hasStarted = true;
    // A failure here is met again, and reported, by the user's next change.
    callEngine("run.warm_up", { method: setting.method.peek() }, { signal }).catch(() => {});
  });
  signal.addEventListener("abort", dispose);
  for (const type of INPUT_EVENTS) {
    addEventListener(type, () => hasStarted && controller.abort(), { capture: true, signal });
  }
}
