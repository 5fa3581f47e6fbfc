/** An engine call that follows a signal. The map and the panel share its replies. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { callEngine } from "../../rpc/client";
import type { CallName, RpcRequest, RpcResponse } from "../../rpc/protocol";
import { isGestureActive } from "../../state/settings";
import { queueUpdate } from "./frameQueue";

interface Reply<Name extends CallName> {
  request: RpcRequest<Name>;
  value?: RpcResponse<Name>;
  errorMessage?: string;
}

/**
 * Calls `name` while anything observes the result, unless `getRequest` returns undefined. A drag
 * changes the request faster than replies arrive, and cancelling each call would show none, so the
 * call in flight finishes and the latest request goes next.
 */
export function createLatestRpc<Name extends CallName>(
  name: Name,
  getRequest: () => RpcRequest<Name> | undefined,
) {
  const requestKey = computed(() => JSON.stringify(getRequest()) as string | undefined);
  let dispose: (() => void) | undefined;
  const isInFlight = signal(false);
  const reply = signal<Reply<Name> | undefined>(undefined, {
    watched() {
      dispose = effect(sendRequest);
    },
    unwatched: () => dispose?.(),
  });
  const getIsPending = (latest?: Reply<Name>) =>
    requestKey.value !== undefined && requestKey.value !== JSON.stringify(latest?.request);

  function sendRequest(): void {
    if (isInFlight.value || !getIsPending(reply.peek())) return;
    const request = JSON.parse(requestKey.value as string);
    isInFlight.value = true;
    untracked(() => callEngine(name, request))
      .then(
        (value) => ({ request, value }),
        (error: Error) => ({ request, errorMessage: error.message }),
      )
      .then((result) => {
        if (isGestureActive.peek()) queueUpdate(name, () => applyReply(result));
        else applyReply(result);
      });
  }

  function applyReply(result: Reply<Name>): void {
    batch(() => {
      isInFlight.value = false;
      reply.value = result;
    });
  }

  return { reply, isPending: computed(() => getIsPending(reply.value)) };
}
