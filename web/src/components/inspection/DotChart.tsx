/** A canvas whose dots are training rows. Pressing a dot picks its row. */

import { useRef } from "preact/hooks";
import type { Surface } from "../../canvas/axes";
import { selectPoint } from "../../state/selection";
import { Canvas, getPointerPosition } from "../common/Canvas";

export interface Dot {
  id: number;
  x: number;
  y: number;
}

interface Props {
  label: string;
  class: string;
  /** Draws the chart, and returns its dots in canvas coordinates. */
  draw(surface: Surface): Dot[];
}

const PICK_RADIUS = 14;

export function DotChart({ draw, ...rest }: Props) {
  const dots = useRef<Dot[]>([]);
  function findDot(event: MouseEvent): Dot | undefined {
    const [x, y] = getPointerPosition(event);
    let [nearest, minDistance]: [Dot | undefined, number] = [undefined, PICK_RADIUS];
    for (const dot of dots.current) {
      const distance = Math.hypot(dot.x - x, dot.y - y);
      if (distance < minDistance) [nearest, minDistance] = [dot, distance];
    }
    return nearest;
  }
  return (
    <Canvas
      {...rest}
      draw={(surface) => {
        dots.current = draw(surface);
      }}
      onPointerMove={(event) => {
        event.currentTarget.style.cursor = findDot(event) ? "pointer" : "";
      }}
      onClick={(event) => {
        const dot = findDot(event);
        if (dot) selectPoint({ kind: "train", id: dot.id });
      }}
    />
  );
}
