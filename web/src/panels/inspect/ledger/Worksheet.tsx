/** A round to work by hand. It takes the map's place, and is all that prints while it is open. */

import "./worksheet.css";
import { SegmentedControl } from "../../../components/common/SegmentedControl";
import { useRpc } from "../../../components/common/useRpc";
import { setting, updateSettings } from "../../../state/settings";
import { getOptions } from "../../../utils/schema";
import { PlainTable } from "../common/Cells";
import { StepView } from "../common/StepView";

const DIGITS = 6;

function useWorksheet() {
  const name = setting.worksheet.value;
  return useRpc("ledger.get_worksheet", name === "none" ? undefined : { name });
}

export function Worksheet() {
  const { value: sheet, isPending, errorMessage } = useWorksheet();
  const blank = !setting.answers.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard
    <section class="worksheet" aria-label="Worksheet" aria-busy={isPending} tabIndex={0}>
      {!sheet && (
        <p class="note">{errorMessage ?? "The worksheet opens once Python has started."}</p>
      )}
      {sheet && (
        <>
          <div class="worksheet-head">
            <h2>
              {sheet.title}
              {!blank && <span class="muted">: answers</span>}
            </h2>
            <p>{sheet.introduction}</p>
            <PlainTable table={sheet.data} label="The data" />
          </div>
          <ol class="steps">
            {sheet.steps.map((step, i) => (
              <li key={step.title}>
                <StepView step={step} digits={DIGITS} blank={blank}>
                  {!blank && sheet.remarks[i] && <p class="answer">{sheet.remarks[i]}</p>}
                </StepView>
              </li>
            ))}
          </ol>
        </>
      )}
    </section>
  );
}

export function WorksheetControls() {
  const name = setting.worksheet.value;
  const rows = useWorksheet().value?.data;
  const sheets = getOptions("worksheet", {}).filter(({ value }) => value !== "none");
  return (
    <div class="stack">
      <SegmentedControl
        label="Worksheet"
        options={sheets}
        value={name}
        onChange={(worksheet) => updateSettings({ worksheet: worksheet as typeof name })}
      />
      <p class="muted">
        Five rows, few enough to work with a pencil and a calculator. Print it blank for a class, or
        with the answers, which come from the same engine as the map.
      </p>
      <div class="row space-between">
        <label class="check">
          <input
            type="checkbox"
            checked={setting.answers.value}
            onChange={({ currentTarget }) =>
              updateSettings({ answers: currentTarget.checked || undefined })
            }
          />
          Show answers
        </label>
        <div class="row">
          <button
            type="button"
            onClick={() => updateSettings({ worksheet: undefined, answers: undefined })}
          >
            Back to the map
          </button>
          <button type="button" class="primary" onClick={() => print()}>
            Print
          </button>
        </div>
      </div>
      <div class="worksheet-rows">{rows && <PlainTable table={rows} label="The five rows" />}</div>
    </div>
  );
}
