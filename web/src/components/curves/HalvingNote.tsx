import type { Run } from "../../rpc/run";
import { describeHalving } from "../describe";

/** Belongs beside any score of a run. Renders nothing unless gradient boosting halved a step. */
export function HalvingNote({ run, prefix = "" }: { run: Run; prefix?: string }) {
  const text = describeHalving(run);
  return text ? <p class="note">{prefix + text}</p> : null;
}
