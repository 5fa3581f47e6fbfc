/** One class against the rest: the decision threshold, its errors and their cost. */

import { useId, useLayoutEffect } from "preact/hooks";
import { NumberField, Slider } from "../../components/controls/Slider";
import { mapThreshold } from "../../components/map/overlays";
import {
  datasetKey,
  ReportBody,
  TrainingRowsNote,
  useEvaluation,
} from "../../components/report/report";
import type { ThresholdReport } from "../../generated/rpc";
import { SCHEMA } from "../../generated/schema";
import { run } from "../../state/lab";
import { replaceData, setting, updateSettings } from "../../state/settings";
import { CalibrationChart, CostChart, Distribution, RankingCharts } from "./Charts";
import { Costs } from "./Costs";
import { Outcomes } from "./Outcomes";
import { getThresholdRequest, setThreshold, THRESHOLD_RANGE, threshold } from "./state";
import "./threshold.css";

/** An arrow key moves by this. The number field takes any step of the setting. */
const SLIDER_RANGE = { ...THRESHOLD_RANGE, step: 0.01 };

export function ThresholdPanel() {
  if (setting.task.value !== "classification") {
    return (
      <div class="report-prompt">
        <p>A threshold turns a probability into a class, and this model predicts a number.</p>
        <button
          type="button"
          onClick={() => replaceData({ task: "classification", data: "cancer" })}
        >
          Classify the breast cancer table
        </button>
      </div>
    );
  }
  return run.value?.header.classes.length ? <Report key={datasetKey.value} /> : null;
}

function Report() {
  return (
    <ReportBody state={useEvaluation("threshold.sweep_thresholds", getThresholdRequest())}>
      {(report) => (
        <div class="threshold">
          <ThresholdControl {...report} />
          <TrainingRowsNote />
          <Distribution {...report} />
          <Outcomes {...report} />
          <RankingCharts {...report} />
          <Costs {...report} />
          <div class="threshold-charts">
            <CostChart {...report} />
            <CalibrationChart {...report} />
          </div>
        </div>
      )}
    </ReportBody>
  );
}

function ThresholdControl({ classes, positiveClass }: ThresholdReport) {
  const id = useId();
  const value = threshold.value;
  useLayoutEffect(() => {
    mapThreshold.value = { classIndex: positiveClass, probability: value };
    return () => {
      mapThreshold.value = undefined;
    };
  }, [positiveClass, value]);
  const { label } = SCHEMA.threshold;
  return (
    <div class="threshold-control">
      <span aria-hidden="true">Predict</span>
      <select
        aria-label={SCHEMA.positive.label}
        value={positiveClass + 1}
        onChange={(event) => updateSettings({ positive: Number(event.currentTarget.value) })}
      >
        {classes.map((name, index) => (
          <option key={name} value={index + 1}>
            {name}
          </option>
        ))}
      </select>
      <span aria-hidden="true">above</span>
      <Slider label={label} range={SLIDER_RANGE} value={value} onChange={setThreshold} />
      <NumberField
        id={id}
        aria-label={label}
        range={THRESHOLD_RANGE}
        value={value}
        onChange={setThreshold}
      />
    </div>
  );
}
