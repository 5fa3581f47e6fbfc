/** The arithmetic of the round on screen. */

import "./ledger.css";
import { SegmentedControl } from "../../../components/common/SegmentedControl";
import { useRing } from "../../../components/inspection/mapOverlays";
import { getInspectedTreeArgs, useInspection } from "../../../components/inspection/useInspection";
import { isEditable } from "../../../components/map/strokes";
import { METHODS } from "../../../generated/schema";
import { run } from "../../../state/lab";
import { setting, updateSettings } from "../../../state/settings";
import { capitalize } from "../../../utils/format";
import { getOptionLabel } from "../../../utils/schema";
import { Inspector } from "../common/Inspector";
import { StepView } from "../common/StepView";
import { Loss } from "./Loss";
import { Margins } from "./Margins";
import { Rows } from "./Rows";
import { WorksheetControls } from "./Worksheet";

export function LedgerPanel() {
  if (setting.worksheet.value !== "none") return <WorksheetControls />;
  const settings = run.value?.settings;
  const method = settings && METHODS[settings.method];
  const isAvailable = {
    sums: true,
    rows: true,
    sample: method?.bootstraps || settings?.resample,
    margins: method?.reweightsRows && run.value?.header.kind === "classes",
    loss: method?.reweightsRows || method?.fitsResiduals,
  };
  const pages = (Object.keys(isAvailable) as (keyof typeof isAvailable)[]).filter(
    (name) => isAvailable[name],
  );
  const page = isAvailable[setting.ledger.value] ? setting.ledger.value : "sums";
  const worksheet = METHODS[setting.method.value].fitsResiduals ? "gradient" : "adaboost";
  return (
    <>
      <div class="ledger-pages">
        <SegmentedControl
          label="Ledger page"
          options={pages.map((value) => ({ value, label: getOptionLabel("ledger", value) }))}
          value={page}
          onChange={(ledger) => updateSettings({ ledger: ledger === "sums" ? undefined : ledger })}
        />
        <button type="button" class="link" onClick={() => updateSettings({ worksheet })}>
          Worksheets
        </button>
      </div>
      {page === "sums" && <RoundSteps />}
      {(page === "rows" || page === "sample") && <Rows sampleOnly={page === "sample"} />}
      {page === "margins" && <Margins />}
      {page === "loss" && <Loss />}
    </>
  );
}

function RoundSteps() {
  const point = setting.point.value;
  const inspection = useInspection("ledger.explain_round", {
    ...getInspectedTreeArgs(),
    point,
  });
  const { steps, example } = inspection.value ?? {};
  const name = example?.name;
  const { isOffMap } = useRing(example?.position);
  return (
    <Inspector inspection={inspection} subject={name && `worked for ${name}`}>
      {steps && (
        <ol class="steps">
          {steps.map((step) => (
            <li key={step.title}>
              <StepView step={step} />
            </li>
          ))}
        </ol>
      )}
      {name && (
        <p class="help">
          {capitalize(name)}{" "}
          {isOffMap ? "has a missing value that keeps it off the map" : "is ringed on the map"}. To
          work another, choose it under Rows or{" "}
          {isEditable.value ? "with the Pick tool" : "tap its point"}.
        </p>
      )}
    </Inspector>
  );
}
