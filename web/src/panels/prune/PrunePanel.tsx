/** Cost-complexity pruning of a single tree, and pruning by hand. */

import "./prune.css";
import { useLayoutEffect } from "preact/hooks";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { formatScore, getMetricName } from "../../components/describe";
import type { PruningPathData } from "../../generated/rpc";
import { METHODS, SCHEMA } from "../../generated/schema";
import type { Run } from "../../rpc/run";
import { run, runSubscription } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { formatCount, formatPlural } from "../../utils/format";
import { AlphaSlider, ErrorChart } from "./AlphaControls";
import { PrunedDiagram } from "./PrunedDiagram";
import {
  areFoldsPending,
  errorMessage,
  folds,
  isPathCurrent,
  path,
  type Selection,
  selection,
  setDragging,
  subscribeToPath,
} from "./state";

export function PrunePanel() {
  useLayoutEffect(subscribeToPath, []);
  useLayoutEffect(() => () => setDragging(false), []);
  if (METHODS[setting.method.value].isEnsemble) {
    return (
      <div class="prune-empty">
        <p>Pruning cuts back the branches of one tree.</p>
        <button type="button" class="primary" onClick={() => updateSettings({ method: "tree" })}>
          Switch to a single tree
        </button>
      </div>
    );
  }
  if (runSubscription.errorMessage.value) return <p class="muted">There is no tree to prune.</p>;
  if (errorMessage.value) return <ErrorMessage>{errorMessage.value}</ErrorMessage>;
  if (!run.value || !path.value || !selection.value) {
    return (
      <p class="muted" aria-busy="true">
        Growing the tree…
      </p>
    );
  }
  return <PruningView run={run.value} path={path.value} selection={selection.value} />;
}

interface Props {
  run: Run;
  path: PruningPathData;
  selection: Selection;
}

function PruningView({ run, path, selection }: Props) {
  const { curve } = path;
  const metricName = getMetricName(run, "error");
  const validationError = selection.isPrunedByHand
    ? undefined
    : folds.value.validation?.errors[selection.index];
  const formatError = (error?: number) => formatScore(run, "error", error);
  const figures = [
    ["leaves", "Leaves", formatCount(selection.leaves.length)],
    ["train", `Train ${metricName}`, formatError(selection.trainError)],
    ["validation", `CV ${metricName}`, formatError(validationError)],
  ];
  if (run.header.testRowCount)
    figures.push(["test", `Test ${metricName}`, formatError(selection.testError)]);
  const figuresText = figures.map(([, label, text]) => `${label} ${text}`).join(", ");
  const isClassification = run.header.classes.length > 0;
  return (
    <div
      class={`prune-panel ${isPathCurrent.value ? "" : "prune-stale"}`}
      aria-busy={!isPathCurrent.value || areFoldsPending.value}
    >
      <div class="prune-path">
        <dl class="figures">
          {figures.map(([name, label, text]) => (
            <div key={name} class={`figure-${name}`}>
              <dt>{label}</dt>
              <dd data-figure={name}>{text}</dd>
            </div>
          ))}
        </dl>
        <AlphaSlider curve={curve} index={selection.index} />
        <div class="row">
          <ValidationChoice path={path} />
          <GrowButton path={path} />
        </div>
        <ErrorChart
          chart={{ curve, folds: folds.value, selection, isClassification }}
          label={`Training, cross-validated and test ${metricName} against leaf count. ${figuresText}.`}
        />
      </div>
      <PrunedDiagram path={path} selection={selection} />
    </div>
  );
}

function ValidationChoice({ path: { curve, foldCount } }: Pick<Props, "path">) {
  const { foldErrors, validation } = folds.value;
  if (!foldCount) return <p class="help">There are too few training rows to cross-validate.</p>;
  if (!validation) {
    return (
      <button type="button" disabled>
        Cross-validating: fold {foldErrors.length + 1} of {foldCount}
      </button>
    );
  }
  const leavesText = formatPlural(curve.leafCounts[validation.oneSeIndex], "leaf", "leaves");
  const alpha = curve.alphas[validation.oneSeIndex] || undefined;
  return (
    <button
      type="button"
      class="primary"
      title={`${leavesText}: the smallest tree within one standard error of the lowest cross-validated error`}
      onClick={() => updateSettings({ alpha, pruned: undefined })}
    >
      Use the one-standard-error tree
    </button>
  );
}

function GrowButton({ path }: Pick<Props, "path">) {
  const depth = SCHEMA.depth.range?.high;
  if (!path.isDepthLimited || setting.depth.value === depth) return null;
  return (
    <button
      type="button"
      title={`The tree stops at depth ${setting.depth.value}. This sets Depth to ${depth}.`}
      onClick={() => updateSettings({ depth })}
    >
      Grow the tree fully
    </button>
  );
}
