/** Dragging a split on the map: draws its line and handle, and turns a drag into a custom split. */

import { useLayoutEffect } from "preact/hooks";
import type { Frame, Surface } from "../../../../canvas/axes";
import { drawDot } from "../../../../canvas/plot";
import { usePickTool } from "../../../../components/inspection/mapOverlays";
import { pointerInterceptor, strokeOnMap, useOverlay } from "../../../../components/map/overlays";
import { toDataCoordinates } from "../../../../components/map/strokes";
import type { NodeGeometry } from "../../../../generated/rpc";
import type { RunHeader } from "../../../../rpc/snapshots";
import { run } from "../../../../state/lab";
import { customSplit, setCustomSplit } from "./customSplit";
import { computeSplitLine, hitsSplitLine } from "./splitLine";

/** The map keeps its colours in both themes. */
const CUSTOM_SPLIT_COLOUR = "#e8590c";

export function useSplitDrag(node: NodeGeometry | undefined): void {
  const header = run.value?.header;
  // With the Add tool, a press that missed the handle would change the data.
  usePickTool();
  useOverlay(
    (surface, frame) => node && header && drawSplitHandle(surface, frame, header, node),
    [node, customSplit.value],
  );
  useLayoutEffect(() => {
    if (!node) return;
    pointerInterceptor.current = (pointer, { header, frame, hitRadius: reach }, pointerType) => {
      const line = getSplitLines(node, header, frame).find(
        (line) => line && hitsSplitLine(line, pointer, reach, pointerType),
      );
      if (!line) return undefined;
      const { low, high } = [header.x, header.y][line.axis];
      return (position) => {
        const threshold = toDataCoordinates(position, frame)[line.axis];
        setCustomSplit(header.axisFeatures[line.axis], threshold, (high - low) / frame.width);
      };
    };
    return () => {
      pointerInterceptor.current = undefined;
    };
  }, [node]);
}

/** The lines of the custom split and of the tree's. Each is undefined if the map cannot show it. */
function getSplitLines({ split, region }: NodeGeometry, header: RunHeader, frame: Frame) {
  const custom = customSplit.peek();
  const getLine = (feature: number, threshold: number | null) => {
    const axis = header.axisFeatures.indexOf(feature);
    if (threshold === null || axis < 0 || [header.x, header.y][axis].categories) return undefined;
    return computeSplitLine(axis, threshold, region, frame);
  };
  return [
    custom && getLine(custom.feature, custom.position),
    split ? getLine(split.feature, split.threshold) : undefined,
  ];
}

function drawSplitHandle(
  surface: Surface,
  frame: Frame,
  header: RunHeader,
  node: NodeGeometry,
): void {
  const { ctx } = surface;
  const [customLine, treeLine] = getSplitLines(node, header, frame);
  if (customLine) {
    ctx.beginPath();
    for (const [x, y] of customLine.ends) ctx.lineTo(x, y);
    strokeOnMap(ctx, 3);
    ctx.strokeStyle = CUSTOM_SPLIT_COLOUR;
    ctx.stroke();
  }
  const line = customLine ?? treeLine;
  if (line) {
    drawDot(surface, ...line.handle, 7, CUSTOM_SPLIT_COLOUR);
    strokeOnMap(ctx, 1.5);
  }
}
