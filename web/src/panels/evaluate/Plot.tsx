/** A small chart of lines and dots, with its legend. */

import { type AxisStyle, drawClipped, type Surface } from "../../canvas/axes";
import { getClassColour } from "../../canvas/palette";
import { drawDot, drawPlotFrame, plotLine } from "../../canvas/plot";
import { Canvas } from "../../components/common/Canvas";

export interface Series {
  label: string;
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  colour: string;
  /** Without one there is no line. An empty one is solid. */
  dash?: number[];
  dots?: boolean;
  /** A thin line to compare with. */
  guide?: boolean;
}

interface Props {
  label: string;
  x: AxisStyle;
  y: AxisStyle;
  series: Series[];
}

const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];

/** Classes differ in dash as well as colour. */
export const getClassLineStyle = (index: number, classCount: number) => ({
  colour: getClassColour(index, Math.max(3, classCount)),
  dash: DASHES[index % DASHES.length],
});

export function Plot({ label, x, y, series }: Props) {
  return (
    <figure class="plot">
      <Canvas label={label} draw={(surface) => drawPlot(surface, x, y, series)} />
      <figcaption>
        {series.map(({ label, colour, dash }, i) => (
          <span key={i}>
            <svg viewBox="0 0 22 8" aria-hidden="true">
              {dash ? (
                <path
                  d="M0 4h22"
                  stroke={colour}
                  stroke-width="2"
                  stroke-dasharray={dash.join(" ")}
                />
              ) : (
                <circle cx="11" cy="4" r="3" fill={colour} />
              )}
            </svg>
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

function drawPlot(surface: Surface, x: AxisStyle, y: AxisStyle, series: Series[]): void {
  const frame = drawPlotFrame(surface, x, y);
  const { left, top, width, height } = frame;
  const clipRect = { left: left - 4, top: top - 4, width: width + 8, height: height + 8 };
  drawClipped(surface, clipRect, () => {
    for (const { colour, dash, guide, ...line } of series) {
      const points = Array.from(line.x, (value, i) => [value, line.y[i]]);
      if (dash) plotLine(surface, frame, points, { colour, dash, width: guide ? 1 : 2 });
      surface.ctx.globalAlpha = dash ? 1 : points.length > 400 ? 0.35 : 0.65;
      for (const [xValue, yValue] of line.dots ? points : []) {
        drawDot(surface, frame.x(xValue), frame.y(yValue), 2.75, colour);
      }
      surface.ctx.globalAlpha = 1;
    }
  });
}
