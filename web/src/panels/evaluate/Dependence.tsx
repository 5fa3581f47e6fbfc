/** Partial dependence and ICE curves: what one or two features do to the prediction. */

import "./dependence.css";
import { Canvas } from "../../components/common/Canvas";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import {
  describeRound,
  getDisplayedRun,
  getEvaluationRequest,
  Progress,
  ReportBody,
  useEvaluation,
} from "../../components/report/report";
import { FeatureSelect } from "../../components/tables/FeatureSelect";
import type { DependenceReport } from "../../generated/rpc";
import { SCHEMA, type Settings } from "../../generated/schema";
import { setting, updateSettings } from "../../state/settings";
import { formatCount } from "../../utils/format";
import { Bar } from "./Bar";
import {
  describeCurves,
  describeHeatMap,
  drawCurves,
  drawHeatMap,
  formatMeanLabel,
  formatOutput,
  listTopDown,
} from "./dependenceCharts";

export function Dependence() {
  const state = useEvaluation("effects.compute_dependence", {
    ...getEvaluationRequest(),
    feature: setting.vary.value,
    secondFeature: setting.pair.value,
    classNumber: setting.effectclass.value,
  });
  const { features, classes } = getDisplayedRun().header;
  const requestedFeature = setting.vary.value <= features.length && setting.vary.value;
  const feature = requestedFeature || state.value?.axes[0].feature || 0;
  const partners = [0, ...features.map((_, i) => i + 1).filter((number) => number !== feature)];
  const partnerIndex = Math.max(0, partners.indexOf(setting.pair.value));
  return (
    <>
      <div class="dependence-controls">
        <FeatureSelect
          label="Feature"
          features={features}
          value={feature}
          onChange={(vary) => updateSettings({ vary })}
        />
        {features.length > 1 && (
          <FeatureSelect
            label="Together with"
            features={partners.map((number) => features[number - 1] ?? "(no other feature)")}
            value={partnerIndex + 1}
            onChange={(choice) => updateSettings({ pair: partners[choice - 1] || undefined })}
          />
        )}
        {classes.length > 2 && (
          <FeatureSelect
            label="Class"
            features={classes}
            value={Math.min(setting.effectclass.value, classes.length)}
            onChange={(effectclass) => updateSettings({ effectclass })}
          />
        )}
      </div>
      {!partnerIndex && (
        <SegmentedControl
          label={SCHEMA.ice.label}
          options={SCHEMA.ice.options}
          value={setting.ice.value}
          onChange={(ice) => updateSettings({ ice: ice as Settings["ice"] })}
        />
      )}
      <ReportBody state={state}>
        {(report) => (
          <>
            <EffectChart {...report} />
            {report.progress < 1 && (
              <Progress
                label="Averaging"
                value={report.progress}
                onCancel={() => updateSettings({ pair: undefined })}
              />
            )}
            <Caption {...report} />
          </>
        )}
      </ReportBody>
    </>
  );
}

function EffectChart(report: DependenceReport) {
  const [{ labels }, secondAxis] = report.axes;
  const mode = setting.ice.value;
  if (labels && !secondAxis && mode === "off") return <CategoryBars {...report} />;
  const categoryCount = (secondAxis ?? report.axes[0]).labels?.length ?? 0;
  return (
    <figure class="dependence-chart" style={{ "--category-count": categoryCount }}>
      <Canvas
        label={secondAxis ? describeHeatMap(report) : describeCurves(report)}
        draw={(surface) =>
          secondAxis ? drawHeatMap(surface, report) : drawCurves(surface, report, mode)
        }
      />
    </figure>
  );
}

function Caption({ axes, round, rowCount, curves }: DependenceReport) {
  const omittedCount = axes.reduce((sum, axis) => sum + axis.omittedCount, 0);
  const mode = curves.length ? setting.ice.value : "off";
  const start = axes[0].labels ? "first category" : "lowest value";
  const sentences = [
    `Partial dependence at ${describeRound(round)}: ${formatCount(rowCount)} training rows are each given the same ${axes.map(({ name }) => name).join(" and ")}, and their predictions are averaged.`,
    mode !== "off" && `Each thin line is one of ${curves.length} of those rows (an ICE curve).`,
    mode === "centred" &&
      `All start from 0 at the ${start}, so lines that fan out show that the effect differs between rows.`,
    "It shows what the model does, not what causes what.",
    omittedCount > 0 && `Not shown: ${formatCount(omittedCount)} rarer categories.`,
  ];
  return <p class="help">{sentences.filter(Boolean).join(" ")}</p>;
}

function CategoryBars(report: DependenceReport) {
  const [axis] = report.axes;
  const values = report.means[report.outputIndex];
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  return (
    <table class="bars">
      <thead>
        <tr>
          <th>{axis.name}</th>
          <th>{formatMeanLabel(report)}</th>
        </tr>
      </thead>
      <tbody>
        {listTopDown(axis).map((i) => (
          <tr key={i}>
            <th scope="row">{axis.labels?.[i]}</th>
            <Bar
              kind="train"
              share={(values[i] - low) / (high - low)}
              text={formatOutput(report, values[i])}
            />
          </tr>
        ))}
      </tbody>
    </table>
  );
}
