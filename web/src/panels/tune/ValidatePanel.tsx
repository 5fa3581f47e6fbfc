/** Cross-validation on the training rows: a validation curve, a heat map or a learning curve. */

import "./tune.css";
import { useRef } from "preact/hooks";
import { Canvas, getPointerPosition } from "../../components/common/Canvas";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { MetricSelect } from "../../components/curves/MetricSelect";
import type { TuningPlanData, TuningProgress } from "../../generated/rpc";
import { SCHEMA, type Settings } from "../../generated/schema";
import { setting, settings, updateSettings } from "../../state/settings";
import { formatPlural } from "../../utils/format";
import type { Key, PartialSettings } from "../../utils/schema";
import { adoptCandidate, CandidateTable } from "./Choices";
import {
  describeCandidate,
  formatValue,
  getAxisLabel,
  listCandidates,
  matchesCandidate,
} from "./candidates";
import { drawScoreCurve } from "./curve-chart";
import { FoldDiagram } from "./FoldDiagram";
import { drawHeatMap } from "./heat-map";
import { JobProgress } from "./JobProgress";
import type { ScoreChart } from "./marks";
import { NestedScore } from "./NestedScore";
import { ResetValuesButton, SweepSelects, ValueFields } from "./SweepControls";
import { getScoreFormat, type ScoreFormat } from "./score-format";
import { useJob, usePlan } from "./useJob";

const PLAN_KEYS: Key[] = ["tune", "sweep", "sweep2", "values", "values2"];
const ONE_SE_HELP = "The simplest candidate within one standard error of the best";

export function ValidatePanel() {
  const { plan, request, isCurrent, errorMessage } = usePlan("tuning.describe_plan", PLAN_KEYS);
  return (
    <div class="tune-panel" aria-busy={!isCurrent}>
      <SegmentedControl
        label={SCHEMA.tune.label}
        options={SCHEMA.tune.options}
        value={setting.tune.value}
        onChange={(tune) => updateSettings({ tune: tune as Settings["tune"] })}
      />
      <div class="tune-controls hides-help">
        {plan && <SweepSelects axes={plan.axes} />}
        <MetricSelect />
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {errorMessage && <ResetValuesButton />}
      {plan && <Search plan={plan} request={request} />}
    </div>
  );
}

function Search({ plan, request }: { plan: TuningPlanData; request?: PartialSettings }) {
  const job = useJob("tuning.stream_scores", plan.key, request, !plan.isExpensive);
  const metric = getScoreFormat(plan.metric);
  const candidates = listCandidates(plan.axes);
  const finalScores = job.status === "done" ? job.value : undefined;
  const hasScores = Boolean(finalScores?.summary.means.some(Number.isFinite));
  const summary = hasScores && plan.axes.length ? finalScores?.summary : undefined;
  const chart: ScoreChart = {
    axes: plan.axes.map((axis) => ({
      label: getAxisLabel(axis),
      tickLabels: axis.values.map((value) => formatValue(axis.key, value)),
    })),
    metric,
    scores: job.value,
    foldCount: plan.folds.length,
    selectedFold: setting.fold.value <= plan.folds.length ? setting.fold.value : 0,
    currentIndex: plan.axes.length
      ? candidates.findIndex((candidate) => matchesCandidate(candidate, settings.value))
      : -1,
    hasChoices: Boolean(summary),
  };
  const tableProps = summary && { candidates, summary, metric };
  return (
    <div class={request ? "tune-results" : "tune-results tune-stale"}>
      <Chart chart={chart} onSelect={(index) => request && adoptCandidate(candidates[index])} />
      <div class="tune-outcome">
        <JobProgress job={job} label="Cross-validate" />
        {finalScores && !hasScores && (
          <p class="note">{metric.label} is undefined on every fold. Choose another metric.</p>
        )}
        {tableProps && (
          <CandidateTable
            {...tableProps}
            rows={[
              { id: "best", label: "Best", index: summary.bestIndex },
              {
                id: "one-se",
                label: "One-SE choice",
                help: ONE_SE_HELP,
                index: summary.oneSeIndex,
              },
            ]}
          />
        )}
        {hasScores && finalScores?.rowCounts && (
          <p data-figure="learning">{describeLearningCurve(finalScores, metric)}</p>
        )}
      </div>
      {plan.axes.length > 0 && (
        <NestedScore plan={plan} request={request} metric={metric} isSearchDone={hasScores} />
      )}
      <FoldDiagram
        plan={plan}
        isCurrent={Boolean(request)}
        scores={finalScores && listFoldScores(finalScores, plan, metric)}
      />
      {plan.axes.length > 0 && (
        <details>
          <summary>Values and all scores</summary>
          <ValueFields axes={plan.axes} />
          {tableProps && (
            <CandidateTable {...tableProps} rows={candidates.map((_, index) => ({ index }))} />
          )}
        </details>
      )}
      {plan.axes.length > 0 && (
        <button
          type="button"
          class="link"
          onClick={() => updateSettings({ panel: "code", code: "lab", tuned: true })}
        >
          Show this search as code
        </button>
      )}
    </div>
  );
}

function Chart({ chart, onSelect }: { chart: ScoreChart; onSelect(index: number): void }) {
  const findCandidate = useRef((_x: number, _y: number): number => -1);
  const axisText = chart.axes.map(({ label }) => label).join(" and ") || "training rows";
  return (
    <Canvas
      class={chart.hasChoices ? "tune-chart tune-selectable" : "tune-chart"}
      label={`Cross-validated ${chart.metric.label} against ${axisText}`}
      draw={(surface) => {
        findCandidate.current = (chart.axes.length > 1 ? drawHeatMap : drawScoreCurve)(
          surface,
          chart,
        );
      }}
      onClick={(event) => {
        const index = findCandidate.current(...getPointerPosition(event));
        if (chart.hasChoices && index >= 0) onSelect(index);
      }}
    />
  );
}

/** Each fold's score for the best candidate, or for a learning curve's largest size. */
function listFoldScores(scores: TuningProgress, plan: TuningPlanData, metric: ScoreFormat) {
  const index = scores.rowCounts ? scores.rowCounts.length - 1 : scores.summary.bestIndex;
  return {
    caption: scores.rowCounts
      ? "all of a fold’s training rows"
      : describeCandidate(listCandidates(plan.axes)[index]),
    texts: plan.folds.map((_, fold) =>
      metric.format(scores.foldScores[index * plan.folds.length + fold]),
    ),
  };
}

function describeLearningCurve({ rowCounts, summary }: TuningProgress, metric: ScoreFormat) {
  const sizes = Array.from(rowCounts ?? [], (rowCount, i) => {
    const score = metric.formatMean(summary.means[i], summary.standardErrors[i]);
    return `${score} with ${formatPlural(rowCount, "row")}`;
  });
  const shownSizes = new Set([sizes[Math.floor(sizes.length / 2)], sizes.at(-1)]);
  return `${metric.label} is ${[...shownSizes].join(", and ")}. If the curve has levelled off, more rows will not help these settings.`;
}
