/** What is predicted: a column, as classes or numbers, and possibly logged or cut. */

import { useId } from "preact/hooks";
import { SegmentedControl } from "../../../components/common/SegmentedControl";
import { FeatureSelect } from "../../../components/tables/FeatureSelect";
import type { TablePreview } from "../../../generated/rpc";
import { SCHEMA, type Settings } from "../../../generated/schema";
import type { PartialSettings } from "../../../utils/schema";

const NO_TRANSFORM = { transform: undefined, cutoff: undefined };

interface Props {
  table: TablePreview;
  draft: PartialSettings;
  onChange(changes: PartialSettings): void;
}

export function TargetChoices({ table, draft, onChange }: Props) {
  const id = useId();
  const target = draft.target || table.target;
  const transform = draft.transform ?? "none";
  const isNumeric = /n/i.test((draft.columns || table.columnCodes)[target - 1]);
  const canTransform = isNumeric && table.columns[target - 1].distinctCount > 2;

  /** Every transform is offered whatever the task, and selects the task that it needs. */
  function selectTransform(value: string) {
    const requiredTask = SCHEMA.transform.options.find((o) => o.value === value)?.when.task?.[0];
    onChange({
      ...NO_TRANSFORM,
      ...(requiredTask && { transform: value as Settings["transform"] }),
      task: (requiredTask ?? table.columns[target - 1].task) as Settings["task"],
    });
  }

  return (
    <>
      <FeatureSelect
        label="Predict"
        features={table.columns.map(({ name }) => name)}
        value={target}
        onChange={(next) =>
          onChange({ ...NO_TRANSFORM, target: next, task: table.columns[next - 1].task })
        }
      />
      <SegmentedControl
        label="Task"
        options={SCHEMA.task.options}
        value={draft.task as string}
        onChange={(task) =>
          task !== draft.task && onChange({ ...NO_TRANSFORM, task: task as Settings["task"] })
        }
      />
      {(canTransform || transform !== "none") && (
        <div class="control">
          <label for={id}>{SCHEMA.transform.label}</label>
          <select
            id={id}
            value={transform}
            onChange={(event) => selectTransform(event.currentTarget.value)}
          >
            {SCHEMA.transform.options.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </div>
      )}
      {transform === "cut" && (
        <div class="control">
          <label for={`${id}-cutoff`}>{SCHEMA.cutoff.label}</label>
          <input
            id={`${id}-cutoff`}
            type="text"
            placeholder="The median"
            defaultValue={draft.cutoff}
            onChange={(event) =>
              onChange({ cutoff: event.currentTarget.value.trim() || undefined })
            }
          />
        </div>
      )}
      {table.transform && (
        <p class="help" data-transform>
          {table.transform}
        </p>
      )}
    </>
  );
}
