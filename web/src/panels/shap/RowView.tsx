/** The picked row's waterfall, or the derivation of one of its bars. */

import { getClassLabel } from "../../canvas/shading";
import { ClassName } from "../../components/inspection/ClassName";
import { InspectionBody } from "../../components/inspection/InspectionBody";
import { RowPicker } from "../../components/inspection/RowPicker";
import { useInspection } from "../../components/inspection/useInspection";
import { createFormatter } from "../../components/waterfall/steps";
import { Waterfall } from "../../components/waterfall/Waterfall";
import type { ShapRowReport } from "../../generated/rpc";
import { round, run } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { formatDate, formatNumber, formatPercent } from "../../utils/format";
import { ClassSelect, RemedyButton } from "./controls";
import { Derivation } from "./Derivation";

export function RowView() {
  const isDerivationOpen = setting.shap.value === "why";
  const state = useInspection("shap.explain_picked_row", {
    round: round.value,
    classNumber: setting.shapclass.value,
    point: setting.point.value,
    featureNumber: isDerivationOpen ? setting.shapfeature.value : null,
  });
  return (
    <InspectionBody state={state} remedy={<RemedyButton />}>
      {(report) => (
        <>
          <RowPicker row={report.row} round={report.round} />
          <ClassSelect classIndex={report.waterfall.classIndex} />
          {isDerivationOpen && report.derivation ? (
            <Derivation derivation={report.derivation} waterfall={report.waterfall} />
          ) : (
            <RowWaterfall {...report} />
          )}
        </>
      )}
    </InspectionBody>
  );
}

function RowWaterfall({ row, waterfall }: ShapRowReport) {
  const header = run.value?.header;
  if (!header) return null;
  const { classes, target } = header;
  const formatValue = createFormatter(waterfall);
  const formatTarget = target.isDate ? formatDate : waterfall.hasLink ? formatNumber : formatValue;
  const prediction = (classes.length ? formatPercent : formatTarget)(waterfall.prediction);
  return (
    <>
      <dl class="figures shap-figures">
        <div>
          <dt>
            {classes.length
              ? `Probability of ${getClassLabel(header, waterfall.classIndex)}`
              : "Predicted"}
          </dt>
          <dd data-figure="shap-prediction">{prediction}</dd>
        </div>
        {row.target !== null && (
          <div>
            <dt>Truth</dt>
            <dd>{classes.length ? <ClassName index={row.target} /> : formatTarget(row.target)}</dd>
          </div>
        )}
      </dl>
      <Waterfall
        data={waterfall}
        maxBars={9}
        onSelectFeature={(index) => updateSettings({ shap: "why", shapfeature: index + 1 })}
      />
      <p class="help">
        The base value is the output when no feature is known. Each bar is one feature's share of
        the way from there to this row's output
        {waterfall.hasLink && `, which converts to ${prediction}`}. Press a feature to see its bar
        worked out.
      </p>
    </>
  );
}
