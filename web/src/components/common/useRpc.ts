/** Hooks that call the engine, and call it again whenever the request changes. */

import { useLayoutEffect, useState } from "preact/hooks";
import { callEngine } from "../../rpc/client";
import type { CallName, RpcRequest, RpcResponse } from "../../rpc/protocol";

export interface RpcState<T> {
  /** The latest reply. It outlives a change of arguments, so that a view never flashes empty. */
  value?: T;
  /** True while `value` is for earlier arguments, or more replies are to come. */
  isPending: boolean;
  errorMessage?: string;
}

/** Makes no call if `args` is undefined. Unmounting or changing `args` cancels the call. */
export function useRpc<Name extends CallName>(
  name: Name,
  args: RpcRequest<Name> | undefined,
): RpcState<RpcResponse<Name>> {
  type T = RpcResponse<Name>;
  const key = args && JSON.stringify([name, args]);
  const [state, setState] = useState<{ value?: T; errorMessage?: string; finishedKey?: string }>(
    {},
  );
  useLayoutEffect(() => {
    if (!args) return;
    const controller = new AbortController();
    const onValue = (value: T) => setState({ value });
    callEngine(name, args, { onValue, signal: controller.signal }).then(
      (value) => setState({ value, finishedKey: key }),
      (error: Error) => setState({ errorMessage: error.message, finishedKey: key }),
    );
    return () => controller.abort();
  }, [key]);
  const isPending = key !== undefined && state.finishedKey !== key;
  return {
    value: state.value,
    isPending,
    errorMessage: isPending ? undefined : state.errorMessage,
  };
}

/**
 * Playing and dragging change the arguments faster than replies arrive, and cancelling each call
 * would show none. So a call may run for `intervalMs` before newer arguments replace it.
 */
export function useThrottledRpc<Name extends CallName>(
  name: Name,
  args: RpcRequest<Name> | undefined,
  intervalMs: number,
): RpcState<RpcResponse<Name>> & { asked?: RpcRequest<Name> } {
  const key = JSON.stringify(args);
  const [sent, setSent] = useState({ args, key, time: performance.now() });
  const state = useRpc(name, sent.args);
  useLayoutEffect(() => {
    if (key === sent.key) return;
    const sendRequest = () => setSent({ args, key, time: performance.now() });
    const delayMs = sent.time + intervalMs - performance.now();
    if (!state.isPending || !args || delayMs <= 0) return sendRequest();
    const timer = setTimeout(sendRequest, delayMs);
    return () => clearTimeout(timer);
  }, [key, sent, state.isPending, intervalMs]);
  return { ...state, isPending: state.isPending || key !== sent.key, asked: sent.args };
}
