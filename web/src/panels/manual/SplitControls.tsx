/** The controls of one split: its threshold or categories, and the side for missing values. */

import { useState } from "preact/hooks";
import { RangeInput } from "../../components/common/RangeInput";
import type { ManualFeatureScan } from "../../generated/rpc";
import { beginGesture, endGesture } from "../../state/settings";
import { formatCount, formatPlural, yearToTimestamp } from "../../utils/format";
import { setSplit } from "./actions";
import type { Side, Split } from "./splits";
import { description } from "./state";
import { formatThreshold, roundThreshold, toDateThreshold } from "./thresholds";

const SLIDER_STEP_COUNT = 200;

interface Props {
  path: string;
  split: Split;
  scan: ManualFeatureScan;
}

export function ThresholdSlider({ path, split, scan: { low, high, isDate } }: Props) {
  if (low === null || high === null || low === high) return null;
  const { threshold = 0 } = split;
  const step = (high - low) / SLIDER_STEP_COUNT;
  return (
    <RangeInput
      aria-label="Threshold slider"
      aria-valuetext={formatThreshold(threshold, isDate)}
      min={0}
      max={SLIDER_STEP_COUNT}
      value={Math.round(Math.min((threshold - low) / step, SLIDER_STEP_COUNT))}
      onPressChange={(isPressed) => (isPressed ? beginGesture() : endGesture())}
      onChange={(index) => {
        const rounded = roundThreshold(low + index * step, { low, high, isDate });
        setSplit(path, { ...split, threshold: rounded });
      }}
    />
  );
}

export function ThresholdField({ path, split, scan: { isDate } }: Props) {
  // What is being typed, which a redraw must not overwrite.
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const { threshold = 0 } = split;
  const formatValue = () =>
    isDate ? new Date(yearToTimestamp(threshold)).toISOString().slice(0, 16) : String(threshold);
  const commitValue = ({ valueAsNumber }: HTMLInputElement) => {
    if (!Number.isFinite(valueAsNumber)) return;
    setDraft(undefined);
    setSplit(path, {
      ...split,
      threshold: isDate ? toDateThreshold(valueAsNumber) : valueAsNumber,
    });
  };
  return (
    <>
      <span aria-hidden="true">≤</span>
      <input
        {...(isDate ? { type: "datetime-local" as const } : { type: "number" as const })}
        aria-label="Threshold"
        step={isDate ? undefined : "any"}
        placeholder={formatThreshold(threshold, isDate)}
        value={draft ?? (Number.isFinite(threshold) ? formatValue() : "")}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget }) => commitValue(currentTarget)}
        onBlur={() => setDraft(undefined)}
      />
    </>
  );
}

/** Lists the categories that have training rows in the node. */
export function CategoryList({ path, split, scan }: Props) {
  const { categories = [] } = split;
  const toggleCategory = (index: number, isChecked: boolean) => {
    const others = categories.filter((other) => other !== index);
    const next = isChecked ? [...others, index].sort((a, b) => a - b) : others;
    setSplit(path, { ...split, categories: next });
  };
  return (
    <fieldset class="manual-categories" aria-label="Categories that go to Yes">
      {scan.categories?.map((name, index) =>
        scan.categoryCounts?.[index] ? (
          <label key={index} class="check">
            <input
              type="checkbox"
              checked={categories.includes(index)}
              onChange={({ currentTarget }) => toggleCategory(index, currentTarget.checked)}
            />
            {name} <span class="help">{formatCount(scan.categoryCounts[index])}</span>
          </label>
        ) : null,
      )}
    </fieldset>
  );
}

export function MissingSideSelect({ path, split, scan }: Props) {
  const chosenSide = description.value?.nodes[path]?.missingLeft ? "Yes" : "No";
  return (
    <label class="row">
      Send {formatPlural(scan.missingCount, "missing value")} to
      <select
        value={split.missingSide ?? ""}
        onChange={({ currentTarget }) =>
          setSplit(path, { ...split, missingSide: (currentTarget.value as Side) || undefined })
        }
      >
        <option value="">the better side{split.missingSide ? "" : ` (${chosenSide})`}</option>
        <option value="L">Yes</option>
        <option value="R">No</option>
      </select>
    </label>
  );
}
