/** The two ways to drag along the pruning path: the slider and the chart. */

import { useRef } from "preact/hooks";
import type { Frame } from "../../canvas/axes";
import { Canvas, getPointerPosition } from "../../components/common/Canvas";
import { RangeInput } from "../../components/common/RangeInput";
import { useHorizontalDrag } from "../../components/common/useHorizontalDrag";
import type { PruningCurve } from "../../generated/rpc";
import { formatNumber, formatPlural } from "../../utils/format";
import { drawPruningChart, findNearestIndex, getPosition, type PruningChart } from "./chart";
import { alpha, selectIndex, setDragging } from "./state";

/** Slider values per halving of the leaf count: enough to give each subtree its own. */
const SLIDER_RESOLUTION = 100_000;

export function AlphaSlider({ curve, index }: { curve: PruningCurve; index: number }) {
  const isPressed = useRef(false);
  const getValue = (i: number) => Math.round(SLIDER_RESOLUTION * getPosition(curve.leafCounts[i]));
  const alphaText = formatNumber(alpha.value);
  function selectValue(value: number) {
    const nearestIndex = findNearestIndex(curve.leafCounts, value / SLIDER_RESOLUTION);
    // An arrow key changes the value by 1, and moves to the adjacent subtree.
    const isStep = !isPressed.current && nearestIndex === index;
    selectIndex(isStep ? index + Math.sign(value - getValue(index)) : nearestIndex);
  }
  return (
    <div class="prune-slider">
      <span>Pruning strength</span>
      <RangeInput
        aria-label="Pruning strength"
        aria-valuetext={`alpha ${alphaText}, ${formatPlural(curve.leafCounts[index], "leaf", "leaves")}`}
        min={getValue(0)}
        max={0}
        value={getValue(index)}
        onChange={selectValue}
        onPressChange={(pressed) => {
          isPressed.current = pressed;
          setDragging(pressed);
        }}
      />
      <span class="prune-alpha">α = {alphaText}</span>
    </div>
  );
}

export function ErrorChart({ chart, label }: { chart: PruningChart; label: string }) {
  const frame = useRef<Frame | undefined>(undefined);
  const { handlers } = useHorizontalDrag((event) => {
    const position = frame.current?.x.invert(getPointerPosition(event)[0]);
    if (position !== undefined) selectIndex(findNearestIndex(chart.curve.leafCounts, position));
  });
  return (
    <Canvas
      class="prune-chart"
      label={label}
      draw={(surface) => {
        frame.current = drawPruningChart(surface, chart);
      }}
      {...handlers}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDragging(true);
        handlers.onPointerDown(event);
      }}
      onLostPointerCapture={() => setDragging(false)}
    />
  );
}
