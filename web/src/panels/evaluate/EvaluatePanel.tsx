/** Test scores, feature importance and effects, and predictions for new rows. */

import type { ComponentType } from "preact";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { datasetKey } from "../../components/report/report";
import { SCHEMA, type Settings } from "../../generated/schema";
import { setting, updateSettings } from "../../state/settings";
import { Dependence } from "./Dependence";
import { Importance } from "./Importance";
import { Predict } from "./Predict";
import { Scores } from "./Scores";
import { Sweep } from "./Sweep";
import "./evaluate.css";

const REPORTS: Record<Settings["report"], ComponentType> = {
  scores: Scores,
  importance: Importance,
  dependence: Dependence,
  sweep: Sweep,
  predict: Predict,
};

export function EvaluatePanel() {
  const Report = REPORTS[setting.report.value];
  return (
    <div class="evaluate">
      <SegmentedControl
        label={SCHEMA.report.label}
        options={SCHEMA.report.options}
        value={setting.report.value}
        onChange={(report) => updateSettings({ report: report as Settings["report"] })}
      />
      {datasetKey.value && <Report key={datasetKey.value} />}
    </div>
  );
}
