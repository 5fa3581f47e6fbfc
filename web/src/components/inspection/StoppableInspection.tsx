/** An inspection that can take long, and the status line that stops it. */

import "./inspection-body.css";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RpcRequest } from "../../rpc/protocol";
import { run } from "../../state/lab";
import { StopButton } from "../common/StopButton";
import { type InspectionName, useInspection } from "./useInspection";

/** A stop lasts until the run or `args` changes. */
export function useStoppableInspection<Name extends InspectionName>(
  name: Name,
  args: Omit<RpcRequest<Name>, "settings"> | undefined,
) {
  const key = JSON.stringify([run.value?.request, args]);
  const [stoppedKey, setStoppedKey] = useState<string>();
  const isStopped = stoppedKey === key;
  const state = useInspection(name, isStopped ? undefined : args);
  // The previous request's value stays while the next is computed, but must not outlive a stop.
  const previousValue = useMemo(() => state.value, [key]);
  return {
    ...state,
    value: isStopped && state.value === previousValue ? undefined : state.value,
    isStopped,
    stop: () => setStoppedKey(key),
    start: () => setStoppedKey(undefined),
  };
}

interface Props {
  state: { isPending: boolean; isStopped: boolean; start(): void; stop(): void };
  children: ComponentChildren;
}

export function InspectionStatus({ state, children }: Props) {
  return (
    <div class="inspection-status">
      {children}
      {(state.isPending || state.isStopped) && (
        <StopButton isRunning={!state.isStopped} onStart={state.start} onStop={state.stop} />
      )}
    </div>
  );
}
