/** What the inspectors do to the map while they are open. */

import { useLayoutEffect } from "preact/hooks";
import { selectedTool } from "../../state/edits";
import { run } from "../../state/lab";
import { getPointPosition, selectedPoint } from "../../state/selection";
import { setting } from "../../state/settings";
import { drawRing, useOverlay } from "../map/overlays";
import { useInspection } from "./useInspection";

/** Makes a tap on the map pick, and puts the previous tool back unless another was chosen since. */
export function usePickTool(): void {
  useLayoutEffect(() => {
    const previousTool = selectedTool.peek();
    selectedTool.value = "pick";
    return () => {
      if (selectedTool.peek() === "pick") selectedTool.value = previousTool;
    };
  }, []);
}

/** Draws a ring at a position. A row that lacks one of the map's two features has none, and then this says so. */
export function useRing([x, y]: Iterable<number> = []): { isOffMap: boolean } {
  useOverlay(({ ctx }, frame) => drawRing(ctx, frame.x(x), frame.y(y), 10), [x, y]);
  return { isOffMap: [x, y].some(Number.isNaN) };
}

/** Rings the picked row, which the map does not do itself if it is not among those drawn. */
export function usePickedRing(): void {
  const [row, header] = [selectedPoint.value, run.value?.header];
  const drawn = row && header && getPointPosition(row, header);
  const args = row && !drawn ? { point: setting.point.value } : undefined;
  const location = useInspection("point.locate_row", args);
  useRing(args && !location.isPending ? location.value?.position : undefined);
}
