/** The panel's charts. Each marks the threshold, and those along a probability axis drag it. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Frame, Surface } from "../../canvas/axes";
import { Canvas, getPointerPosition } from "../../components/common/Canvas";
import { useHorizontalDrag } from "../../components/common/useHorizontalDrag";
import { describeRound, getSampleName } from "../../components/report/report";
import type { ThresholdReport } from "../../generated/rpc";
import { beginGesture, endGesture } from "../../state/settings";
import { formatCount, formatNumber, formatPercent } from "../../utils/format";
import {
  drawCalibration,
  drawCost,
  drawDistribution,
  drawPrecisionRecall,
  drawRoc,
  formatCost,
} from "./draw";
import { setThreshold, thresholdIndex } from "./state";

interface ChartProps {
  title: string;
  /** The figures that the chart shows, for a screen reader. */
  description: string;
  draw(surface: Surface): Frame;
  isDraggable?: boolean;
  /** The legend. */
  children?: ComponentChildren;
}

function Chart({ title, description, draw, isDraggable, children }: ChartProps) {
  const frame = useRef<Frame | undefined>(undefined);
  const { handlers } = useHorizontalDrag((event) => {
    if (frame.current) setThreshold(frame.current.x.invert(getPointerPosition(event)[0]));
  });
  const dragHandlers = {
    ...handlers,
    onPointerDown(event: PointerEvent) {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      beginGesture();
      handlers.onPointerDown(event);
    },
    onLostPointerCapture: endGesture,
  };
  return (
    <figure class="threshold-chart">
      <figcaption>
        <b>{title}</b>
        {children}
      </figcaption>
      <Canvas
        class={isDraggable ? "threshold-draggable" : ""}
        label={`${title}. ${description}`}
        draw={(surface) => {
          frame.current = draw(surface);
        }}
        {...(isDraggable && dragHandlers)}
      />
    </figure>
  );
}

export function Distribution(report: ThresholdReport) {
  const index = thresholdIndex.value;
  return (
    <Chart
      title={`${formatCount(report.rowCount)} ${getSampleName()} rows at ${describeRound(report.round)}`}
      description={`Each class’s rows by predicted probability, with the threshold at ${report.sweep.thresholds[index]}.`}
      draw={(surface) => drawDistribution(surface, report, index)}
      isDraggable
    >
      <span class="threshold-right">right</span>
      <span class="threshold-wrong">wrong</span>
    </Chart>
  );
}

export function RankingCharts({ curves, sweep }: ThresholdReport) {
  if (!curves)
    return (
      <p class="note">ROC and precision-recall curves need both positive and negative rows.</p>
    );
  const index = thresholdIndex.value;
  const recallText = `At the threshold, recall is ${formatPercent(sweep.recall[index])}`;
  return (
    <div class="threshold-charts">
      <Chart
        title={`ROC: AUC ${formatNumber(curves.auc)}`}
        description={`${recallText} and the false positive rate ${formatPercent(sweep.falsePositiveRate[index])}.`}
        draw={(surface) => drawRoc(surface, curves, sweep, index)}
      />
      <Chart
        title={`Average precision ${formatNumber(curves.averagePrecision)}`}
        description={`${recallText} and precision ${formatPercent(sweep.precision[index])}.`}
        draw={(surface) => drawPrecisionRecall(surface, curves, sweep, index)}
      />
    </div>
  );
}

export function CostChart({ sweep }: ThresholdReport) {
  const index = thresholdIndex.value;
  return (
    <Chart
      title={`Cost on the ${getSampleName()} rows`}
      description={`At the threshold it is ${formatCost(sweep.cost[index])}.`}
      draw={(surface) => drawCost(surface, sweep, index)}
      isDraggable
    />
  );
}

export function CalibrationChart({ calibration }: ThresholdReport) {
  const pairs = Array.from(
    calibration.meanProbability,
    (probability, bin) =>
      `predicted ${formatPercent(probability, 0)}, observed ${formatPercent(calibration.positiveShare[bin], 0)}`,
  );
  return (
    <Chart
      title="Calibration, 95% intervals"
      description={`${pairs.join("; ")}.`}
      draw={(surface) => drawCalibration(surface, calibration)}
    />
  );
}
