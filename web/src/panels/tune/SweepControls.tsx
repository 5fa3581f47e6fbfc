/** The controls that choose which settings vary, and over which values. */

import type { GridAxis } from "../../generated/rpc";
import { setting, settings, updateSettings } from "../../state/settings";
import { HYPERPARAMETER_SETTINGS, isApplicable } from "../../utils/schema";
import { getAxisLabel } from "./candidates";

const AXIS_KEYS = [
  { sweep: "sweep", values: "values", label: "Vary" },
  { sweep: "sweep2", values: "values2", label: "Against" },
] as const;

export function SweepSelects({ axes }: { axes: GridAxis[] }) {
  const options = HYPERPARAMETER_SETTINGS.filter(({ key }) => isApplicable(key, settings.value));
  return axes.map((axis, index) => {
    const { sweep, values, label } = AXIS_KEYS[index];
    const selectKey = (key: string) => {
      const [otherAxis, otherKeys] = [axes[1 - index], AXIS_KEYS[1 - index]];
      // Choosing the other axis's setting swaps the two. Otherwise the other axis stays as it is.
      const otherChanges =
        otherAxis?.key === key
          ? { [otherKeys.sweep]: axis.key, [otherKeys.values]: undefined }
          : otherAxis && { [otherKeys.sweep]: otherAxis.key };
      updateSettings({ ...otherChanges, [sweep]: key, [values]: undefined });
    };
    return (
      <label key={sweep}>
        {label}
        <select value={axis.key} onChange={(event) => selectKey(event.currentTarget.value)}>
          {options.map((option) => (
            <option key={option.key} value={option.key}>
              {option.label}
            </option>
          ))}
        </select>
      </label>
    );
  });
}

export function ValueFields({ axes }: { axes: GridAxis[] }) {
  return axes.map((axis, index) => {
    const { sweep, values } = AXIS_KEYS[index];
    const setValues = (text: string) =>
      updateSettings({ [sweep]: axis.key, [values]: text.trim() || undefined });
    return (
      <label key={sweep} class="tune-values">
        Values of {getAxisLabel(axis)}
        <input
          // Uncontrolled, so that arriving scores do not overwrite what is being typed.
          key={axis.key + axis.values.join()}
          type="text"
          defaultValue={axis.values.join(", ")}
          onChange={(event) => setValues(event.currentTarget.value)}
        />
      </label>
    );
  });
}

/** Shown with an error, as a listed value is its likeliest cause. */
export function ResetValuesButton() {
  if (!setting.values.value && !setting.values2.value) return null;
  return (
    <button type="button" onClick={() => updateSettings({ values: undefined, values2: undefined })}>
      Use the default values
    </button>
  );
}
