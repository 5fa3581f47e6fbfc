/** SHAP values: for one row, worked out from coalitions, and for many rows. */

import "./shap.css";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { SCHEMA, type Settings } from "../../generated/schema";
import { setting, updateSettings } from "../../state/settings";
import { RowView } from "./RowView";
import { SummaryView } from "./SummaryView";

export function ShapPanel() {
  const page = setting.shap.value;
  return (
    <div class="shap-panel">
      <SegmentedControl
        label={SCHEMA.shap.label}
        options={SCHEMA.shap.options}
        value={page}
        onChange={(shap) => updateSettings({ shap: shap as Settings["shap"] })}
      />
      {page === "row" || page === "why" ? <RowView /> : <SummaryView />}
    </div>
  );
}
