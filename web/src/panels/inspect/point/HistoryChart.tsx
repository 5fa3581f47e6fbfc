/** One figure of the picked point, over the rounds. Tapping goes to a round. */

import { useRef } from "preact/hooks";
import type { Frame, Surface } from "../../../canvas/axes";
import { createLineSwatch, type LegendEntry } from "../../../canvas/legend";
import {
  computeNiceRange,
  createBlockSwatch,
  drawDot,
  drawPlotFrame,
  plotLine,
  plotVerticalLine,
} from "../../../canvas/plot";
import { Canvas, getPointerPosition } from "../../../components/common/Canvas";
import { getRoundHeading } from "../../../components/describe";
import type { HistoryChartData, HistorySeries } from "../../../generated/rpc";
import { run } from "../../../state/lab";
import { seekRound } from "../../../state/playback";
import { formatNumber } from "../../../utils/format";

const REFERENCE_DASH = [4, 4];
/** Rounds not yet played are faint, as on the curves. */
const UNPLAYED_OPACITY = 0.3;

export function HistoryChart({ chart, round }: { chart: HistoryChartData; round: number }) {
  const frame = useRef<Frame | undefined>(undefined);
  const { label, values } = (chart.line ?? chart.marks) as HistorySeries;
  const xLabel = getRoundHeading(run.value);
  return (
    <figure>
      <h3>{chart.title}</h3>
      <Canvas
        class="inspector-plot point-history"
        label={`${chart.unit}, ${label}: ${formatNumber(values[round])} now, and ${formatNumber(values.at(-1))} in the last round.`}
        draw={(surface) => {
          frame.current = drawHistory(surface, chart, round, xLabel);
        }}
        onClick={(event) =>
          frame.current && seekRound(frame.current.x.invert(getPointerPosition(event)[0]))
        }
      />
    </figure>
  );
}

function drawHistory(
  surface: Surface,
  chart: HistoryChartData,
  round: number,
  xLabel: string,
): Frame {
  const { ctx, theme } = surface;
  const { line, marks, reference, hasBars } = chart;
  const lastRound = ((line ?? marks) as HistorySeries).values.length - 1;
  const all = [line, marks, reference].flatMap((series) => [...(series?.values ?? [])]);
  const finiteValues = [...all.filter(Number.isFinite), ...(hasBars ? [0] : [])];
  const [minimum, maximum] = [Math.min(...finiteValues), Math.max(...finiteValues)];
  const { low, high } = computeNiceRange(minimum, maximum > minimum ? maximum : minimum + 1, 4);
  const x = { label: xLabel, low: 0, high: lastRound + (hasBars ? 0.5 : 0), isInteger: true };
  const y = { label: chart.unit, low, high, isInteger: !line };
  const frame = drawPlotFrame(surface, x, y, buildLegend(surface, chart));

  plotVerticalLine(surface, frame, round, { colour: theme.muted, width: 1 });
  if (reference) {
    const ends = [0, x.high].map((at) => [at, reference.values[0]]);
    plotLine(surface, frame, ends, { colour: theme.muted, width: 1.25, dash: REFERENCE_DASH });
  }
  const width = Math.max(1, Math.min(14, (0.7 * frame.width) / lastRound));
  marks?.values.forEach((value, i) => {
    ctx.globalAlpha = i > round ? UNPLAYED_OPACITY : 1;
    ctx.fillStyle = theme.oob;
    const [pixelX, pixelY] = [frame.x(i), frame.y(value)];
    if (hasBars) ctx.fillRect(pixelX - width / 2, pixelY, width, frame.y(0) - pixelY);
    else drawDot(surface, pixelX, pixelY, Math.min(2.5, width), theme.oob);
  });
  if (line) {
    const points = Array.from(line.values, (value, i) => [i, value]);
    ctx.globalAlpha = UNPLAYED_OPACITY;
    plotLine(surface, frame, points.slice(round), { colour: theme.accent });
    ctx.globalAlpha = 1;
    plotLine(surface, frame, points.slice(0, round + 1), { colour: theme.accent });
    drawDot(surface, frame.x(round), frame.y(line.values[round]), 3.5, theme.accent);
  }
  ctx.globalAlpha = 1;
  return frame;
}

function buildLegend(
  surface: Surface,
  { line, marks, reference, hasBars }: HistoryChartData,
): LegendEntry[] {
  const { theme } = surface;
  const drawDotSwatch = (x: number, y: number) => drawDot(surface, x, y, 2.5, theme.oob);
  return [
    line && { text: line.label, swatch: createLineSwatch(surface, theme.accent) },
    marks && {
      text: marks.label,
      swatch: hasBars ? createBlockSwatch(surface, theme.oob) : drawDotSwatch,
    },
    reference && {
      text: reference.label,
      swatch: createLineSwatch(surface, theme.muted, REFERENCE_DASH),
    },
  ].filter((entry) => entry !== null);
}
