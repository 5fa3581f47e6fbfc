/** Choosing the task, a generated data set, and the sample drawn from it. */

import { getClassColour } from "../../canvas/palette";
import { SCHEMA, type Settings, THUMBNAILS } from "../../generated/schema";
import { changeSeed } from "../../state/edits";
import { isPartVisible, replaceData, updateSettings } from "../../state/settings";
import { getOptions, type Range } from "../../utils/schema";
import { Icon } from "../common/Icon";
import { SegmentedControl } from "../common/SegmentedControl";
import { NumberField } from "./Slider";

export function DataPicker({ settings }: { settings: Settings }) {
  const generatedOptions = getOptions("data", settings).filter(({ value }) => value in THUMBNAILS);
  return (
    <>
      {isPartVisible("task") && (
        <SegmentedControl
          label="Task"
          options={SCHEMA.task.options}
          value={settings.task}
          onChange={(task) => replaceData({ task: task as Settings["task"], data: undefined })}
        />
      )}
      <fieldset class="thumbnails" aria-label="Data set">
        {generatedOptions.map(({ value, label }) => (
          <button
            key={value}
            type="button"
            aria-label={label}
            title={label}
            aria-pressed={value === settings.data}
            onClick={() => replaceData({ task: settings.task, data: value as Settings["data"] })}
          >
            <Thumbnail name={value} />
          </button>
        ))}
      </fieldset>
    </>
  );
}

function Thumbnail({ name }: { name: string }) {
  const points = THUMBNAILS[name];
  const buildDotsPath = (label: number) =>
    points.map(([x, y, c]) => (c === label ? `M${x} ${y}h0` : "")).join("");
  const isMulticlass = points.some(([, , label]) => label > 1);
  return (
    <svg viewBox="0 0 100 100" aria-hidden="true">
      {[0, 1, 2].map((label) => (
        <path
          key={label}
          class={isMulticlass ? undefined : `dots-${label}`}
          stroke={getClassColour(label, 3)}
          d={buildDotsPath(label)}
        />
      ))}
      {!points.length && <path class="blank-thumbnail" d="M50 34v32M34 50h32" />}
    </svg>
  );
}

/** The values of `holdout` whose test rows do not depend on the seed. */
const FIXED_SPLITS = ["last", "order", "marked", "file", "none"];

export function SeedControl({ settings: { seed, data, edits, holdout } }: { settings: Settings }) {
  const range = SCHEMA.seed.range as Range;
  return (
    <div class="seed">
      <label for="seed" title={SCHEMA.seed.help}>
        Seed
      </label>
      <NumberField id="seed" range={range} value={seed} onChange={changeSeed} />
      {data === "blank" ? (
        <button
          type="button"
          disabled={!edits}
          onClick={() => updateSettings({ edits: undefined, point: undefined })}
        >
          Clear the sheet
        </button>
      ) : (
        <button type="button" onClick={() => changeSeed((seed % range.high) + 1)}>
          <Icon name="shuffle" />
          {data in THUMBNAILS
            ? "New sample"
            : FIXED_SPLITS.includes(holdout)
              ? "New seed"
              : "New split"}
        </button>
      )}
    </div>
  );
}
