/** Curves over the rounds. Tap or drag on them to go to a round. */

import { useRef } from "preact/hooks";
import type { Frame } from "../../canvas/axes";
import { type CurveChart, drawCurves } from "../../canvas/curves";
import { seekRound } from "../../state/playback";
import { Canvas, getPointerPosition } from "../common/Canvas";
import { useHorizontalDrag } from "../common/useHorizontalDrag";

export function CurvesCanvas({ chart, label }: { chart: CurveChart; label: string }) {
  const frame = useRef<Frame | undefined>(undefined);
  const { handlers } = useHorizontalDrag((event) => {
    if (frame.current) seekRound(frame.current.x.invert(getPointerPosition(event)[0]));
  });
  return (
    <Canvas
      class="curves"
      label={label}
      draw={(surface) => {
        frame.current = drawCurves(surface, chart);
      }}
      {...handlers}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        handlers.onPointerDown(event);
      }}
    />
  );
}
