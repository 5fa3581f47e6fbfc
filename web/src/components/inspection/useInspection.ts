/** Calls an inspector's handler with the settings of the run on screen. */

import { useRef } from "preact/hooks";
import type { EmptyInspection } from "../../generated/rpc";
import type { CallName, RpcRequest, RpcResponse } from "../../rpc/protocol";
import { inspectedRound, run, runSubscription } from "../../state/lab";
import { setting } from "../../state/settings";
import { type RpcState, useThrottledRpc } from "../common/useRpc";

const THROTTLE_INTERVAL_MS = 400;

/** The calls whose request has the settings of a run. */
export type InspectionName = {
  [Name in CallName]: RpcRequest<Name> extends { settings: object } ? Name : never;
}[CallName];

export interface InspectionState<T> extends RpcState<T> {
  /** Why there is nothing to show. */
  emptyMessage?: string;
}

const isEmptyInspection = (value: unknown): value is EmptyInspection =>
  value instanceof Object && "emptyMessage" in value;

/** The arguments that name the tree being inspected. */
export const getInspectedTreeArgs = () => ({
  round: inspectedRound.value,
  part: setting.part.value,
});

/** Waits for the fit, so as not to slow it. Makes no call while `args` is undefined. */
export function useInspection<Name extends InspectionName>(
  name: Name,
  args: Omit<RpcRequest<Name>, "settings"> | undefined,
): InspectionState<Exclude<RpcResponse<Name>, EmptyInspection>> {
  const settings = runSubscription.isSettled.value ? run.value?.request : undefined;
  const request = args && settings && ({ settings, ...args } as RpcRequest<Name>);
  const state = useThrottledRpc(name, request, THROTTLE_INTERVAL_MS);
  const { value: response, asked, errorMessage } = state;

  // The last response stays visible until the next, but not over a map of other data.
  const latest = useRef({ response, data: settings?.data });
  if (latest.current.response !== response)
    latest.current = { response, data: (asked?.settings as typeof settings)?.data };
  const value = latest.current.data === run.value?.request.data ? response : undefined;
  const hasNoModel = !run.value && Boolean(runSubscription.errorMessage.value);
  const isPending = state.isPending || (Boolean(args) && !settings && !hasNoModel);
  if (hasNoModel)
    return {
      emptyMessage: "There is no model to explain.",
      isPending,
      errorMessage,
    };
  if (isEmptyInspection(value))
    return { emptyMessage: value.emptyMessage, isPending, errorMessage };
  return {
    value: value as Exclude<typeof value, EmptyInspection>,
    isPending,
    errorMessage,
  };
}
