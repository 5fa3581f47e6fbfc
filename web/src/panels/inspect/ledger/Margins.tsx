/** The distribution of AdaBoost's margins. */

import type { Surface } from "../../../canvas/axes";
import { createLineSwatch } from "../../../canvas/legend";
import { createBlockSwatch, drawPlotFrame, plotLine, plotVerticalLine } from "../../../canvas/plot";
import { Canvas } from "../../../components/common/Canvas";
import { usePickTool, useRing } from "../../../components/inspection/mapOverlays";
import { useInspection } from "../../../components/inspection/useInspection";
import type { MarginDistribution, MarginsExplanation } from "../../../generated/rpc";
import { inspectedRound } from "../../../state/lab";
import { setting } from "../../../state/settings";
import { formatNumber, formatPercent } from "../../../utils/format";
import { Inspector } from "../common/Inspector";
import { StepView } from "../common/StepView";

const MARGIN_AXIS = { label: "Margin", low: -1, high: 1 };
const formatWholePercent = (share: number) => formatPercent(share, 0);

export function Margins() {
  const args = { round: inspectedRound.value, point: setting.point.value };
  const inspection = useInspection("ledger.explain_margins", args);
  const response = inspection.value;
  usePickTool();
  useRing(response?.example.position);
  return (
    <Inspector inspection={inspection} subject="the margins of the vote">
      {response && (
        <>
          <dl class="figures">
            <Figure name="Below 0: wrong" text={formatPercent(response.train.negativeFraction)} />
            <Figure name="Lowest" text={formatNumber(response.train.minimum, 2)} />
            <Figure name="Median" text={formatNumber(response.train.median, 2)} />
          </dl>
          <Canvas
            class="inspector-plot"
            label={`Histogram of the training rows' margins. ${describeMargins(response.train)}`}
            draw={(surface) => drawHistogram(surface, response.train)}
          />
          <Canvas
            class="inspector-plot"
            label={`Share of rows at or below each margin.${response.test ? ` Of test rows, ${describeMargins(response.test)}` : ""}`}
            draw={(surface) => drawCdf(surface, response)}
          />
          <StepView step={response.step} />
        </>
      )}
    </Inspector>
  );
}

function Figure({ name, text }: { name: string; text: string }) {
  return (
    <div class="figure-train">
      <dt>{name}</dt>
      <dd>{text}</dd>
    </div>
  );
}

const describeMargins = ({ negativeFraction, median }: MarginDistribution) =>
  `${formatPercent(negativeFraction)} are below 0, and the median is ${formatNumber(median, 2)}.`;

function drawHistogram(surface: Surface, { histogram: shares }: MarginDistribution): void {
  const { ctx, theme } = surface;
  const y = {
    label: "Training rows",
    low: 0,
    high: 1.1 * Math.max(...shares),
    format: formatWholePercent,
  };
  const frame = drawPlotFrame(surface, MARGIN_AXIS, y, [
    { text: "outvoted", swatch: createBlockSwatch(surface, theme.residual) },
    { text: "right", swatch: createBlockSwatch(surface, theme.train) },
  ]);
  const width = frame.width / shares.length;
  shares.forEach((share, i) => {
    ctx.fillStyle = i < shares.length / 2 ? theme.residual : theme.train;
    ctx.fillRect(frame.left + i * width + 0.5, frame.y(0), width - 1, frame.y(share) - frame.y(0));
  });
  plotVerticalLine(surface, frame, 0, { colour: theme.ink, width: 1 });
}

function drawCdf(surface: Surface, { train, test }: MarginsExplanation): void {
  const { theme } = surface;
  const lines = [
    { text: "Train", distribution: train, colour: theme.train, dash: [] },
    { text: "Test", distribution: test, colour: theme.test, dash: [5, 3] },
  ].filter(({ distribution }) => distribution);
  const y = { label: "At or below", low: 0, high: 1, format: formatWholePercent };
  const legend = lines.map(({ text, colour, dash }) => ({
    text,
    swatch: createLineSwatch(surface, colour, dash),
  }));
  const frame = drawPlotFrame(surface, MARGIN_AXIS, y, legend);
  plotVerticalLine(surface, frame, 0, { colour: theme.ink, width: 1 });
  for (const { distribution, ...style } of lines) {
    const shares = [...(distribution?.cdf ?? [])];
    const points = shares.map((share, i) => [(2 * i) / (shares.length - 1) - 1, share]);
    plotLine(surface, frame, points, style);
  }
}
