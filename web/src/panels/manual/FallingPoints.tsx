/** A sample of the selected node's rows, which move into its two children as the split changes. */

import { useMemo, useRef, useState } from "preact/hooks";
import type { Surface } from "../../canvas/axes";
import { getMarkerIndex, getMarkers } from "../../canvas/points";
import { drawSprites } from "../../canvas/sprites";
import { Canvas } from "../../components/common/Canvas";
import type { RunHeader } from "../../rpc/snapshots";
import { queueUpdate } from "./frameQueue";
import { goesLeft } from "./splits";
import { description, nodeScan, selectedPath, selectedSplit } from "./state";

/** The time in which a point's distance from its destination falls by a factor of e. */
const EASING_TIME_MS = 70;
/** Limits the first step after a pause, which would otherwise complete the movement. */
const MAX_STEP_MS = 32;
const MAX_CELL_SIZE = 14;
const CHILD_SPACING = 16;

export function FallingPoints({ header }: { header: RunHeader }) {
  const [scan, split, path] = [nodeScan.value, selectedSplit.value, selectedPath.value];
  const isMissingLeft = Boolean(description.value?.nodes[path]?.missingLeft);
  const targets = scan?.sampleTargets ?? new Float64Array();
  const order = useMemo(() => [...targets.keys()].sort((a, b) => targets[a] - targets[b]), [scan]);
  // Another node has other rows, which enter from the top.
  const positions = useMemo((): number[][] => [], [path, targets.length]);
  const lastDrawTime = useRef(0);
  const [, setFrameTime] = useState(0);

  /** 0 for the left child and 1 for the right. Undefined at a leaf. */
  function getSideIndex(row: number): number | undefined {
    if (!split || scan?.feature !== split.feature) return undefined;
    const value = scan.sampleValues[row];
    return (Number.isNaN(value) ? isMissingLeft : goesLeft(split, value)) ? 0 : 1;
  }

  function drawPoints(surface: Surface): void {
    const { width, height } = surface;
    const childWidth = (width - CHILD_SPACING) / 2;
    // Either child must have room for every row.
    const cellSize = Math.min(
      MAX_CELL_SIZE,
      Math.sqrt((0.88 * childWidth * height) / order.length),
    );
    const columnCount = Math.floor(childWidth / cellSize);
    const elapsedMs = Math.min(performance.now() - lastDrawTime.current, MAX_STEP_MS);
    const isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const fraction = isAnimated ? 1 - Math.exp(-elapsedMs / EASING_TIME_MS) : 1;
    const counts = [0, 0];
    let maxDistance = 0;
    for (const row of order) {
      const sideIndex = getSideIndex(row);
      const slot = counts[sideIndex ?? 0]++;
      const left = (sideIndex ?? 0.5) * (childWidth + CHILD_SPACING);
      const x = left + ((slot % columnCount) + 0.5) * cellSize;
      const y = height - (Math.floor(slot / columnCount) + 0.5) * cellSize;
      const [oldX, oldY] = positions[row] ?? [width / 2, 0];
      positions[row] = [oldX + fraction * (x - oldX), oldY + fraction * (y - oldY)];
      maxDistance = Math.max(maxDistance, Math.hypot(x - oldX, y - oldY));
    }

    // Regression points take the colour of their target, as on the map of a table.
    const style: RunHeader = header.kind === "curve" ? { ...header, kind: "surface" } : header;
    drawSprites(surface, { left: 0, top: 0, width, height }, (batch) => {
      const painters = getMarkers(style, surface.theme).map(batch.createMarkerPainter);
      for (const row of order) {
        const [x, y] = positions[row];
        painters[getMarkerIndex(style, targets[row])]?.(x, y, 0.34 * cellSize);
      }
    });
    lastDrawTime.current = performance.now();
    if (maxDistance > 0.2) queueUpdate("points", () => setFrameTime(performance.now()));
  }

  return (
    <Canvas
      class="manual-points"
      label="A sample of the selected node's points, sorted into its children"
      draw={drawPoints}
    />
  );
}
