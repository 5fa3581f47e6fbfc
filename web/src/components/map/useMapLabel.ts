/** The map's accessible name. Requests the scores of a learner that is shown alone. */

import type { Run } from "../../rpc/run";
import { runSubscription } from "../../state/lab";
import { setting } from "../../state/settings";
import { useRpc } from "../common/useRpc";
import { describeMap, hasOwnScores } from "../describe";

export function useMapLabel(run: Run | undefined, round: number, alone: number): string {
  // Not for a tree that is only hovered over, which would send a call for each card passed.
  const isSelected = alone > 0 && alone === setting.alone.value && runSubscription.isSettled.value;
  const request =
    run && isSelected && hasOwnScores(run) ? { settings: run.request, round: alone } : undefined;
  const { value, isPending } = useRpc("point.score_member", request);
  return run ? describeMap(run, round, alone, request && !isPending ? value : undefined) : "";
}
