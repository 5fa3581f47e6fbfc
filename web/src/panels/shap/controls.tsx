/** The controls that several pages of the SHAP panel have. */

import { FeatureSelect } from "../../components/tables/FeatureSelect";
import { run } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";

/** Only with more than two classes, since the values of two classes are each other's negation. */
export function ClassSelect({ classIndex }: { classIndex: number }) {
  const classes = run.value?.header.classes ?? [];
  if (classes.length <= 2) return null;
  return (
    <FeatureSelect
      label="Class"
      features={classes}
      value={classIndex + 1}
      onChange={(shapclass) => updateSettings({ shapclass })}
    />
  );
}

/** Offers the nearest model that has exact SHAP values. */
export function RemedyButton() {
  if (!run.value?.header.trainRowCount) return null;
  const [label, changes] =
    setting.learner.value === "tree"
      ? ["Switch to gradient boosting", { method: "gradient" as const }]
      : ["Use trees as weak learners", { learner: "tree" as const }];
  return (
    <button type="button" class="primary" onClick={() => updateSettings(changes)}>
      {label}
    </button>
  );
}
