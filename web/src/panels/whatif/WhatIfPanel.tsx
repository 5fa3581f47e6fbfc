/** Edits one row, and shows its prediction and waterfall as they change. */

import "./whatif.css";
import { useRef } from "preact/hooks";
import { getClassLabel } from "../../canvas/shading";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { ClassName } from "../../components/inspection/ClassName";
import { InspectionBody } from "../../components/inspection/InspectionBody";
import { RowPicker } from "../../components/inspection/RowPicker";
import { useInspection } from "../../components/inspection/useInspection";
import { Waterfall } from "../../components/waterfall/Waterfall";
import type { EditedPrediction, RowField, RowFields, WaterfallData } from "../../generated/rpc";
import { round, run } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { formatDate, formatNumber, formatPercent } from "../../utils/format";
import { Field } from "./Field";
import { getEditedRowArgs } from "./request";
import { formatRowEdits, parseRowEdits } from "./rowEdits";

const MAX_WATERFALL_BARS = 5;

export function WhatIfPanel() {
  const state = useInspection("whatif.describe_row", { point: setting.point.value });
  return <InspectionBody state={state}>{(response) => <RowEditor {...response} />}</InspectionBody>;
}

function RowEditor({ row, fields }: RowFields) {
  const {
    value: prediction,
    isPending,
    errorMessage,
  } = useInspection("whatif.predict_row", getEditedRowArgs());
  // A waterfall arrives after its prediction. The previous one stays until then.
  const waterfall = useRef<WaterfallData | undefined>(undefined);
  waterfall.current = prediction?.refusal
    ? undefined
    : (prediction?.waterfall ?? waterfall.current);
  const edits = parseRowEdits(setting.whatif.value, row.point);

  function setValue(field: RowField, value: number): void {
    if (Object.is(value, field.value ?? Number.NaN)) edits.delete(field.feature);
    else edits.set(field.feature, value);
    updateSettings({ point: row.point, whatif: formatRowEdits(edits, row.point) });
  }

  return (
    <>
      <RowPicker row={row} round={round.value} />
      {prediction && <Figures {...prediction} target={row.target} isEdited={edits.size > 0} />}
      <ErrorMessage>{errorMessage}</ErrorMessage>
      <fieldset class="whatif-fields" aria-label="Values">
        {fields.map((field) => (
          <Field
            key={field.feature}
            field={field}
            value={edits.get(field.feature) ?? field.value ?? Number.NaN}
            onChange={(value) => setValue(field, value)}
          />
        ))}
      </fieldset>
      <div class="row space-between whatif-footer">
        <p class="help">Change a value. Clear it to make it missing.</p>
        <button
          type="button"
          class="link"
          disabled={!edits.size}
          onClick={() => updateSettings({ whatif: undefined })}
        >
          Restore all
        </button>
      </div>
      <div aria-busy={isPending}>
        {waterfall.current && <Waterfall data={waterfall.current} maxBars={MAX_WATERFALL_BARS} />}
        {prediction?.refusal && <p class="help">{prediction.refusal}</p>}
      </div>
    </>
  );
}

function Figures(props: EditedPrediction & { target: number | null; isEdited: boolean }) {
  const { predictedClass, classIndex, value, originalValue, target, isEdited } = props;
  const header = run.value?.header;
  if (!header) return null;
  const { classes, target: axis } = header;
  const formatValue = classes.length ? formatPercent : axis.isDate ? formatDate : formatNumber;
  return (
    <dl class="figures whatif-figures" aria-live={isEdited ? "polite" : "off"}>
      <div>
        <dt>
          {classes.length ? `Probability of ${getClassLabel(header, classIndex)}` : "Predicted"}
        </dt>
        <dd>
          <span data-figure="whatif-prediction">{formatValue(value)}</span>
          {isEdited && <small class="muted"> was {formatValue(originalValue)}</small>}
        </dd>
      </div>
      {predictedClass !== null && (
        <div>
          <dt>Predicted</dt>
          <dd>
            <small>
              <ClassName index={predictedClass} />
            </small>
          </dd>
        </div>
      )}
      {target !== null && (
        <div>
          <dt>{isEdited ? "Truth, unedited" : "Truth"}</dt>
          <dd>
            <small>{classes.length ? <ClassName index={target} /> : formatValue(target)}</small>
          </dd>
        </div>
      )}
    </dl>
  );
}
