/** Each loss against the margin or residual, with the training rows on the loss in use. */

import type { Surface } from "../../../canvas/axes";
import { createLineSwatch } from "../../../canvas/legend";
import { drawDot, drawPlotFrame, plotLine, plotVerticalLine } from "../../../canvas/plot";
import { Canvas } from "../../../components/common/Canvas";
import { useInspection } from "../../../components/inspection/useInspection";
import type { LossPlot } from "../../../generated/rpc";
import { inspectedRound } from "../../../state/lab";
import { formatCount, formatNumber, formatPlural } from "../../../utils/format";
import { Inspector } from "../common/Inspector";

const CURVE_DASHES = [[], [7, 3], [2, 3], [7, 3, 2, 3]];
const ZERO_LOSS_FACTOR = 2.5; // the y axis reaches at least this multiple of the loss at 0

export function Loss() {
  const inspection = useInspection("ledger.plot_loss", { round: inspectedRound.value });
  const plot = inspection.value?.plot;
  return (
    <Inspector inspection={inspection} subject="each row's loss">
      {plot && (
        <>
          <p>{describeMean(plot)}</p>
          <Canvas
            class="ledger-loss-plot"
            label={`Loss against ${plot.xLabel.toLowerCase()}. ${describeMean(plot)}`}
            draw={(surface) => drawLossPlot(surface, plot)}
          />
          <p class="help">
            {plot.text}
            {plot.rows.losses.length < plot.rowCount &&
              ` The dots are ${formatCount(plot.rows.losses.length)} rows, evenly spaced by rank.`}
          </p>
        </>
      )}
    </Inspector>
  );
}

const describeMean = ({ rows, meanLoss, rowCount }: LossPlot) =>
  `${rows.name.replace(/ loss$/, "")} loss averages ${formatNumber(meanLoss)} over ` +
  `${formatPlural(rowCount, "training row")}.`;

function drawLossPlot(surface: Surface, { xLabel, curves, rows }: LossPlot): void {
  const { ctx, theme } = surface;
  const { positions } = curves[0] ?? rows;
  const limit = Math.max(-positions[0], positions[positions.length - 1]) || 1;
  const lossAtZero = curves[0]?.losses[positions.length >> 1] ?? 0;
  const high = Math.max(1.1 * Math.max(...rows.losses), ZERO_LOSS_FACTOR * lossAtZero) || 1;
  const styles = curves.map((_, i) => ({
    colour: i ? theme.muted : theme.ink,
    width: i ? 1.25 : 1.5,
    dash: CURVE_DASHES[i % CURVE_DASHES.length],
  }));
  const frame = drawPlotFrame(
    surface,
    { label: xLabel, low: -limit, high: limit },
    { label: "Loss", low: 0, high },
    [
      { text: "Training rows", swatch: (x, y) => drawDot(surface, x, y, 4, theme.train) },
      ...curves.map(({ name }, i) => ({
        text: i ? name : `${name} (in use)`,
        swatch: createLineSwatch(surface, styles[i].colour, styles[i].dash),
      })),
    ],
  );
  plotVerticalLine(surface, frame, 0, { colour: theme.line, width: 1 });
  ctx.save();
  ctx.beginPath();
  ctx.rect(0, frame.top, surface.width, surface.height);
  ctx.clip();
  curves.forEach((curve, i) => {
    // A canvas drops a path whose coordinates are huge, as an exponential's can be.
    const points = Array.from(curve.losses, (y, j) => [curve.positions[j], Math.min(y, 50 * high)]);
    plotLine(surface, frame, points, styles[i]);
  });
  ctx.globalAlpha = 0.4;
  rows.losses.forEach((loss, i) => {
    drawDot(surface, frame.x(rows.positions[i]), frame.y(loss), 4, theme.train);
  });
  ctx.restore();
}
