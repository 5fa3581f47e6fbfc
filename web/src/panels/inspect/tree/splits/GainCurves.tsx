/** Gain against threshold for each feature at the selected node. Dragging on one tries a split. */

import "./gainCurves.css";
import { scaleLinear } from "d3-scale";
import { useState } from "preact/hooks";
import { createFrame, drawAxes, type Surface, setTextStyle } from "../../../../canvas/axes";
import { drawDot, plotLine, plotVerticalLine } from "../../../../canvas/plot";
import { Canvas } from "../../../../components/common/Canvas";
import { RangeInput } from "../../../../components/common/RangeInput";
import type {
  ChosenSplit,
  CustomSplitScore,
  FeatureGains,
  NodeGains,
} from "../../../../generated/rpc";
import { formatNumber } from "../../../../utils/format";
import { formatWithoutTrailingZeros } from "../../common/mathml";
import { StepView } from "../../common/StepView";
import { customSplit, setCustomSplit } from "./customSplit";

const INITIAL_CHART_COUNT = 4;
const SLIDER_STEP_COUNT = 200;
/** gainCurves.css lays each chart's slider over the same box. */
const INSET = { left: 44, right: 8, top: 6, bottom: 20 };

export function GainCurves({
  nodeGains,
  customScore,
}: {
  nodeGains: NodeGains;
  customScore?: CustomSplitScore;
}) {
  const { features, chosenSplit, hasRandomThresholds, gainName, note } = nodeGains;
  const [maxChartCount, setMaxChartCount] = useState(INITIAL_CHART_COUNT);
  if (!chosenSplit && !features.some(({ bestGain }) => bestGain)) return null;
  const gains = features.map(({ bestGain }) => bestGain ?? 0);
  const range = [Math.min(0, ...gains), 1.08 * Math.max(0, ...gains) || 1];
  const visibleFeatures = features.filter(
    ({ feature }, i) => i < maxChartCount || feature === customSplit.value?.feature,
  );
  const excludedCount = features.filter(({ isAllowed }) => !isAllowed).length;
  return (
    <div class="step">
      <h3>
        {gainName} <span class="muted">by threshold. Drag to try a split of your own.</span>
      </h3>
      <div class="gain-charts">
        {visibleFeatures.map((gains) => (
          <GainChart
            key={gains.feature}
            {...{ gains, range, customScore, hasRandomThresholds }}
            chosenSplit={gains.feature === chosenSplit?.feature ? chosenSplit : undefined}
          />
        ))}
      </div>
      {visibleFeatures.length < features.length && (
        <button type="button" class="link" onClick={() => setMaxChartCount(4 * maxChartCount)}>
          More features ({features.length - visibleFeatures.length} left)
        </button>
      )}
      {customScore && (
        <div role="status">
          <StepView step={customScore.step} />
        </div>
      )}
      {excludedCount > 0 && (
        <p class="help">
          The forest drew {features.length - excludedCount} of the {features.length} features for
          this node.
        </p>
      )}
      {note && <p class="help">{note}</p>}
    </div>
  );
}

interface ChartProps {
  gains: FeatureGains;
  range: number[];
  /** The tree's split, if it is on this feature. */
  chosenSplit?: ChosenSplit;
  hasRandomThresholds: boolean;
  customScore?: CustomSplitScore;
}

function GainChart({ gains, range, chosenSplit, hasRandomThresholds, customScore }: ChartProps) {
  const { feature, name, isAllowed, categories, low, high, bestSplit, bestGain } = gains;
  const bestPosition = gains.bestPosition ?? low;
  const position = customSplit.value?.feature === feature ? customSplit.value.position : undefined;
  const randomSplit = hasRandomThresholds ? chosenSplit : undefined;
  const stepCount = categories?.length ?? SLIDER_STEP_COUNT;
  const toPosition = scaleLinear([0, stepCount], [low, high]);
  const selectSliderStep = (sliderStep: number) =>
    setCustomSplit(feature, toPosition(sliderStep), (high - low) / stepCount);

  function draw(surface: Surface) {
    const { theme, width, height } = surface;
    const { left, right, top, bottom } = INSET;
    const x = { label: "", low, high, categories, isDate: gains.isDate };
    const y = { label: "", low: range[0], high: range[1] };
    const box = { left, top, width: width - left - right, height: height - top - bottom };
    const frame = createFrame(box, x, y, surface.ratio);
    drawAxes(surface, frame, x, { ...y, format: () => "" });
    drawScale(surface, frame.y, left);
    const colour = chosenSplit ? theme.accent : theme.muted;
    const points = Array.from(gains.positions, (at, i) => [at, gains.gains[i]]);
    plotLine(surface, frame, points, { colour, width: 1.75, dash: isAllowed ? [] : [2, 3] });
    if (points.length < 25)
      for (const [at, gain] of points) drawDot(surface, frame.x(at), frame.y(gain), 2, colour);
    // With random thresholds the peak is not the tree's choice, so it is not in the accent colour.
    drawDot(
      surface,
      frame.x(bestPosition),
      frame.y(bestGain ?? 0),
      randomSplit ? 3 : 4,
      randomSplit ? theme.muted : colour,
    );
    if (randomSplit && randomSplit.threshold !== null) {
      plotVerticalLine(surface, frame, randomSplit.threshold, {
        colour,
        width: 1.25,
        dash: [4, 3],
      });
      drawDot(surface, frame.x(randomSplit.threshold), frame.y(randomSplit.gain), 4.5, colour);
    }
    if (position === undefined) return;
    plotVerticalLine(surface, frame, position, { colour: theme.test });
    if (customScore)
      drawDot(
        surface,
        frame.x(position),
        frame.y(Math.max(customScore.gain, range[0])),
        5,
        theme.test,
      );
  }

  const status = chosenSplit ? "chosen" : isAllowed ? "" : "not allowed";
  return (
    <figure class="gain-chart" data-status={status}>
      <figcaption>
        <b title={name}>{name}</b>
        <span class="muted">{describeGain(gains, randomSplit)}</span>
        {customScore && position !== undefined && (
          <span class="gain-custom">yours {formatNumber(customScore.gain)}</span>
        )}
        {status && <span class="gain-status">{status}</span>}
      </figcaption>
      {bestSplit && high > low && (
        <div class="gain-plot">
          <Canvas
            label={`Gain peaks at ${formatNumber(bestGain)} for ${name} ${bestSplit.comparison}.`}
            draw={draw}
          />
          <RangeInput
            aria-label={`Your split on ${name}`}
            aria-valuetext={position === undefined ? "not tried" : customScore?.step.title}
            min={categories ? 1 : 0}
            max={categories ? stepCount - 1 : stepCount}
            value={Math.round(toPosition.invert(position ?? bestPosition))}
            onChange={selectSliderStep}
          />
        </div>
      )}
    </figure>
  );
}

function describeGain({ bestGain }: FeatureGains, randomSplit?: ChosenSplit): string {
  if (randomSplit) return `random ${formatNumber(randomSplit.gain)}`;
  return bestGain === null ? "cannot split" : `best ${formatNumber(bestGain)}`;
}

/** Gains can be tiny, and a chart this small has no room for the usual axis. */
function drawScale(surface: Surface, y: ReturnType<typeof scaleLinear<number>>, left: number) {
  setTextStyle(surface, "right");
  for (const tick of y.ticks(2))
    surface.ctx.fillText(formatWithoutTrailingZeros(tick, 2), left - 5, y(tick), left - 6);
}
