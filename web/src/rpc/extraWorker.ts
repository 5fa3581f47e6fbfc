/** A further copy of the engine, which runs one task at a time for the pool. */

import type { TaskResult } from "../generated/rpc";
import { workerUrl } from "../utils/assets";
import type { CallName, FromWorker, Reply, ToWorker } from "./protocol";
import { decodeMessage } from "./serialization";

export class ExtraWorker {
  /** Resolves when Python has started. After a failure, no promise of this class settles. */
  readonly ready: Promise<void>;
  private readonly worker = new Worker(workerUrl, { type: "module" });
  private callId = 0;
  private handleReply?: (reply: Reply) => void;

  constructor(onFailure: () => void) {
    this.ready = new Promise((resolve) => {
      this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === "ready") resolve();
        else if (data.type === "failed" || data.type === "fault") onFailure();
        else if (data.type === "reply" && data.id === this.callId) {
          this.handleReply?.(decodeMessage<Reply>(data.block));
        }
      };
    });
    this.worker.onerror = (event) => {
      event.preventDefault();
      onFailure();
    };
    this.worker.postMessage("start");
  }

  /**
   * Resolves to the task's result, or to undefined if it raised InputError or was dropped.
   * It is dropped when `isNeeded`, which is called on each heartbeat, resolves to false.
   */
  runTask(payload: Uint8Array, isNeeded: () => Promise<boolean>): Promise<Uint8Array | undefined> {
    const id = ++this.callId;
    const name: CallName = "pool.run_task";
    this.sendMessage({ type: "call", id, name, args: "{}", attachment: payload });
    return new Promise((resolve) => {
      this.handleReply = async ({ value, done }) => {
        if (value || done) return resolve((value as TaskResult | null)?.payload);
        if (await isNeeded()) return;
        this.sendMessage({ type: "cancel", id });
        resolve(undefined);
      };
    });
  }

  terminate(): void {
    this.worker.onmessage = null;
    this.worker.terminate();
  }

  private sendMessage(message: ToWorker): void {
    this.worker.postMessage(message);
  }
}
