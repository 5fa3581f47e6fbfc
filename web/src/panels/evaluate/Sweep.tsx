/** A forest's test and out-of-bag error against the features that each split may use. */

import { useState } from "preact/hooks";
import { useRpc } from "../../components/common/useRpc";
import {
  formatError,
  getDisplayedRun,
  getSampleName,
  Progress,
  ReportBody,
} from "../../components/report/report";
import type { SweepReport } from "../../generated/rpc";
import { METHODS } from "../../generated/schema";
import { explicitSettings, setting, updateSettings } from "../../state/settings";
import { theme } from "../../state/theme";
import { capitalize, formatPlural } from "../../utils/format";
import { getFitSettings, type PartialSettings, resolveSettings } from "../../utils/schema";
import { computeExtent, findBestOutOfBag } from "./figures";
import { Plot } from "./Plot";

/** Tables up to this many training cells are quick enough to sweep without being asked. */
const MAX_AUTOSTART_CELLS = 20_000;

/** The method on screen if it samples features, or else a random forest, with the current choices. */
function getForestSettings(): PartialSettings {
  const current = setting.method.value;
  const method = METHODS[current].samplesFeatures ? current : "forest";
  return getFitSettings(
    resolveSettings({ ...explicitSettings.value, method, features: 0, x: 0, y: 0 }),
  );
}

export function Sweep() {
  const { header } = getDisplayedRun();
  const settings = getForestSettings();
  const key = JSON.stringify(settings);
  const [decision, setDecision] = useState<{ key: string; isRunning: boolean }>();
  const isSmall = header.trainRowCount * header.features.length <= MAX_AUTOSTART_CELLS;
  const isRunning = decision?.key === key ? decision.isRunning : isSmall;
  return (
    <>
      <p class="help">
        Fewer features at each split make a forest’s trees weaker but less alike. With all{" "}
        {header.features.length}, a random forest is plain bagging.
      </p>
      {isRunning ? (
        <Results settings={settings} onCancel={() => setDecision({ key, isRunning: false })} />
      ) : (
        <div>
          <button
            type="button"
            class="primary"
            onClick={() => setDecision({ key, isRunning: true })}
          >
            Grow a forest for each count
          </button>
        </div>
      )}
    </>
  );
}

function Results({ settings, onCancel }: { settings: PartialSettings; onCancel(): void }) {
  const state = useRpc("evaluate.sweep_feature_counts", { settings });
  return (
    <>
      <ReportBody state={state}>{(sweep) => <Chart {...sweep} />}</ReportBody>
      {state.isPending && (
        <Progress label="Growing forests" value={state.value?.progress} onCancel={onCancel} />
      )}
    </>
  );
}

function Chart({
  treeCount,
  maxDepth,
  defaultFeatureCount,
  featureCounts,
  forests,
  progress,
}: SweepReport) {
  const { method } = resolveSettings(getForestSettings());
  const { bootstraps, title } = METHODS[method];
  const x = forests.map((_, i) => i);
  const test = forests.map((forest) => forest.testError);
  const outOfBag = forests.map((forest) => forest.oobError ?? Number.NaN);
  const yAxis = computeExtent(test, outOfBag);
  const defaultIndex = featureCounts.indexOf(defaultFeatureCount);
  const best = findBestOutOfBag(forests);
  const { test: testColour, oob, muted } = theme.value;
  const figures = forests.map(
    ({ maxFeatures, testError, oobError }) =>
      `${maxFeatures}: ${getSampleName()} ${formatError(testError)}${bootstraps ? `, out of bag ${formatError(oobError)}` : ""}`,
  );
  const isClassification = getDisplayedRun().header.classes.length > 0;
  return (
    <>
      <Plot
        label={`Error by features per split. ${figures.join("; ")}.`}
        x={{
          label: "Features per split",
          low: -0.3,
          high: featureCounts.length - 0.7,
          categories: featureCounts.map(String),
        }}
        y={{
          ...yAxis,
          label: isClassification ? "Error rate" : "MSE",
          format: isClassification ? formatError : undefined,
        }}
        series={[
          {
            label: capitalize(getSampleName()),
            x,
            y: test,
            colour: testColour,
            dash: [],
            dots: true,
          },
          ...(bootstraps
            ? [{ label: "Out of bag", x, y: outOfBag, colour: oob, dash: [7, 3], dots: true }]
            : []),
          {
            label: `Auto (${isClassification ? "√d" : "d/3"})`,
            x: [defaultIndex, defaultIndex],
            y: [yAxis.low, yAxis.high],
            colour: muted,
            dash: [2, 3],
            guide: true,
          },
        ]}
      />
      <div class="row space-between">
        <p class="help">
          {title}: each forest has {formatPlural(treeCount, "tree")} of depth {maxDepth}.
        </p>
        {progress === 1 && best && (
          <button
            type="button"
            class="link"
            onClick={() => updateSettings({ method, features: best.maxFeatures })}
          >
            Use the best out of bag: {formatPlural(best.maxFeatures, "feature")}
          </button>
        )}
      </div>
    </>
  );
}
