/** Which rows each fold trains and validates on. The selected fold is marked on the map. */

import { Control } from "../../components/controls/Control";
import { strokeOnMap, useOverlay } from "../../components/map/overlays";
import type { FoldLayout, TuningPlanData } from "../../generated/rpc";
import { run } from "../../state/lab";
import { setting, settings, updateSettings } from "../../state/settings";
import { formatCount, formatPlural } from "../../utils/format";

const RING_RADIUS = 6.5;

interface Props {
  plan: TuningPlanData;
  isCurrent: boolean;
  /** The text beside each fold, and what it is. */
  scores?: { caption: string; texts: string[] };
}

export function FoldDiagram({ plan, isCurrent, scores }: Props) {
  const selectedFold: FoldLayout | undefined = plan.folds[setting.fold.value - 1];
  useFoldOverlay(isCurrent ? selectedFold : undefined);
  return (
    <section class="tune-folds" aria-label="Folds">
      <div class="hides-help">
        <Control name="folds" settings={settings.value} onChange={updateSettings} />
      </div>
      <div>
        {plan.folds.map((fold, index) => (
          <button
            key={fold.validationStart}
            type="button"
            class="tune-fold borderless"
            aria-pressed={fold === selectedFold}
            title={`Trains on ${formatPlural(fold.trainRowCount, "row")}, validates on ${formatCount(fold.validationRowCount)}`}
            onClick={() => updateSettings({ fold: fold === selectedFold ? undefined : index + 1 })}
          >
            <span>Fold {index + 1}</span>
            <FoldBar fold={fold} plan={plan} />
            <span data-figure={`fold-${index + 1}`}>{scores?.texts[index]}</span>
          </button>
        ))}
      </div>
      <p class="tune-fold-legend help">
        <span data-role="train">Train</span>
        <span data-role="validation">Validate</span>
        {plan.testRowCount > 0 && <span data-role="test">Test rows, never used here</span>}
      </p>
      <p class="help">
        {plan.folds.length < setting.folds.value &&
          isCurrent &&
          `These rows allow only ${plan.folds.length} folds. `}
        {selectedFold
          ? `The map rings the rows that fold ${setting.fold.value} validates on.`
          : "Pick a fold to see its rows on the map."}
        {scores && ` Scores are for ${scores.caption}.`}
      </p>
    </section>
  );
}

function FoldBar({ fold, plan }: { fold: FoldLayout; plan: TuningPlanData }) {
  const { trainRowCount, validationRowCount, validationStart } = fold;
  const leadingCount = Math.min(trainRowCount, validationStart);
  const segments = [
    ["train", leadingCount],
    ["validation", validationRowCount],
    ["train", trainRowCount - leadingCount],
    ["unused", plan.trainRowCount - trainRowCount - validationRowCount],
  ] as const;
  return (
    <span class="tune-fold-bar">
      {segments.map(([role, count], i) => (
        <span key={String(i)} data-role={role} style={{ flexGrow: count }} />
      ))}
      {plan.testRowCount > 0 && <span data-role="test" />}
    </span>
  );
}

function useFoldOverlay(fold: FoldLayout | undefined): void {
  const points = run.value?.header.train;
  useOverlay(
    ({ ctx }, frame) => {
      if (!fold || !points) return;
      ctx.beginPath();
      for (const index of fold.validationPoints) {
        const [x, y] = [frame.x(points.x[index]), frame.y(points.y[index])];
        ctx.moveTo(x + RING_RADIUS, y);
        ctx.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
      }
      strokeOnMap(ctx, 1.5);
    },
    [fold, points],
  );
}
