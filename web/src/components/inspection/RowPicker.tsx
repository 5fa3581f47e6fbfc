/** The row that a panel is about, with buttons that step through the rows. The map picks too. */

import type { PickedRow } from "../../generated/rpc";
import { run } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { IconButton } from "../common/IconButton";
import { formatRound } from "../describe";
import { usePickTool, useRing } from "./mapOverlays";

export function RowPicker({ row, round }: { row: PickedRow; round: number }) {
  usePickTool();
  const { isOffMap } = useRing(row.position);
  const isExample = !setting.point.value;
  return (
    <div>
      <div class="row space-between">
        <h2>
          {row.name}
          {run.value && <span class="muted">, {formatRound(run.value, round)}</span>}
        </h2>
        <div>
          <IconButton
            icon="back"
            label="Previous row"
            onClick={() => updateSettings({ point: row.previousPoint })}
          />
          <IconButton
            icon="forward"
            label="Next row"
            onClick={() => updateSettings({ point: row.nextPoint })}
          />
        </div>
      </div>
      {isOffMap ? (
        <p class="help">This row is not on the map, because a value on its axes is missing.</p>
      ) : (
        isExample && <p class="help">An example. Tap the map to pick another.</p>
      )}
    </div>
  );
}
