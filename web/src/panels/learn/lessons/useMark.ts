/** Draws a step's `mark` on the map. */

import { strokeOnMap, useOverlay } from "../../../components/map/overlays";
import type { LessonMark } from "../../../generated/rpc";

const POINT_RING_RADIUS = 8;

export function useMark(mark: LessonMark | null | undefined): void {
  useOverlay(
    ({ ctx }, frame) => {
      if (!mark) return;
      const radius = frame.x(mark.radius) - frame.x(0) || POINT_RING_RADIUS;
      ctx.beginPath();
      for (let i = 0; i < mark.centers.length; i += 2) {
        const [x, y] = [frame.x(mark.centers[i]), frame.y(mark.centers[i + 1])];
        if (mark.shape === "ring") {
          ctx.moveTo(x + radius, y);
          ctx.arc(x, y, radius, 0, 2 * Math.PI);
        } else {
          ctx.moveTo(x - radius, y + radius);
          ctx.lineTo(x + radius, y - radius);
        }
      }
      strokeOnMap(ctx, mark.centers.length === 2 ? 2.5 : 1);
    },
    [mark],
  );
}
