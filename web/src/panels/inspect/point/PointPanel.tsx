/** Where one point's prediction comes from. */

import "./point.css";
import { ClassName } from "../../../components/inspection/ClassName";
import { usePickedRing, usePickTool } from "../../../components/inspection/mapOverlays";
import { useInspection } from "../../../components/inspection/useInspection";
import { useOverlay } from "../../../components/map/overlays";
import { highlightRegion } from "../../../components/tree-diagram/regions";
import type { PointExplanation } from "../../../generated/rpc";
import { inspectedRound, run } from "../../../state/lab";
import { selectPoint } from "../../../state/selection";
import { explicitSettings, setting, updateSettings } from "../../../state/settings";
import { formatNumber, formatPercent } from "../../../utils/format";
import { Inspector } from "../common/Inspector";
import { StepView } from "../common/StepView";
import { HistoryChart } from "./HistoryChart";

const MAX_INLINE_VALUES = 3;
/** Outside the point's leaf: only a little, as the next point is still to be picked there. */
const FADE_OPACITY = 0.35;

export function PointPanel() {
  const point = setting.point.value;
  // Unless a tree was chosen, the engine takes the one for the point's class.
  const part = explicitSettings.value.part;
  const alone = Boolean(setting.alone.value && run.value?.rounds[setting.alone.value]);
  const inspection = useInspection("point.explain_point", {
    round: inspectedRound.value,
    part,
    point,
    alone,
  });
  const response = inspection.value;
  const history = useInspection(
    "point.get_history",
    response?.aggregation ? { point, classIndex: response.classIndex } : undefined,
  );
  const region = response?.region;
  usePickTool();
  useOverlay(
    (surface, frame) => region && highlightRegion(surface, frame, region, FADE_OPACITY),
    [region],
  );
  usePickedRing();

  const ids = run.value?.header.train.ids ?? [];
  return (
    <Inspector
      inspection={inspection}
      subject={response && `${response.member ? "alone, " : ""}${response.name.toLowerCase()}`}
      isPending={history.isPending}
    >
      {inspection.emptyMessage && ids.length > 0 && (
        <button
          type="button"
          onClick={() => selectPoint({ kind: "train", id: ids[ids.length >> 1] })}
        >
          Pick one for me
        </button>
      )}
      {response && (
        <div class="stack">
          <PredictionFigures {...response} />
          <FeatureValues values={response.values} />
          {response.path && (
            <StepView step={response.path}>
              {response.node !== null && (
                <TreeLink
                  node={response.node}
                  part={response.header.parts.length ? response.header.part : undefined}
                />
              )}
            </StepView>
          )}
          {response.aggregation ? (
            <>
              <StepView step={response.aggregation} />
              {history.value?.charts.map((chart) => (
                <HistoryChart key={chart.unit} chart={chart} round={response.header.round} />
              ))}
              {history.value?.isPartial && (
                <p class="help">Going through the rounds for one more chart…</p>
              )}
            </>
          ) : (
            <p class="help">
              These figures are for this round alone. Press “Show all” for the ensemble's.
            </p>
          )}
        </div>
      )}
    </Inspector>
  );
}

function PredictionFigures({ target, predictedClass, prediction, member }: PointExplanation) {
  const isClassifier = Boolean(run.value?.header.classes.length);
  const formatTarget = (value: number) =>
    isClassifier ? <ClassName index={value} /> : formatNumber(value);
  const predicted = member
    ? (member.predictedClass ?? member.value)
    : (predictedClass ?? prediction);
  const probability = member ? member.probability : isClassifier ? prediction : null;
  const entries = [
    { id: "predicted", label: "Predicted", value: predicted, format: formatTarget },
    { id: "probability", label: "Probability", value: probability, format: formatPercent },
    { id: "alpha", label: "Vote α", value: member?.alpha, format: formatNumber },
    { id: "step", label: "Leaf step", value: member?.step, format: formatNumber },
    { id: "shrunk-step", label: "Shrunk step", value: member?.shrunkStep, format: formatNumber },
    { id: "truth", label: "Truth", value: target, format: formatTarget },
  ];
  return (
    <dl class="figures point-figures">
      {entries.map(
        ({ id, label, value, format }) =>
          typeof value === "number" && (
            <div key={id}>
              <dt>{label}</dt>
              <dd data-figure={id}>{format(value)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function FeatureValues({ values }: { values: string[] }) {
  const list = (
    <ul class="point-values">
      {run.value?.header.features.map((name, i) => (
        <li key={name}>
          <span class="muted">{name} =</span> {values[i]}
        </li>
      ))}
    </ul>
  );
  if (values.length <= MAX_INLINE_VALUES) return list;
  return (
    <details>
      <summary>Its {values.length} features</summary>
      {list}
    </details>
  );
}

function TreeLink({ node, part }: { node: string; part?: number }) {
  const openTree = () =>
    updateSettings({ panel: "tree", part, node: node || undefined, cut: undefined });
  return (
    <div>
      <button type="button" class="link" onClick={openTree}>
        Show this leaf in the tree
      </button>
    </div>
  );
}
