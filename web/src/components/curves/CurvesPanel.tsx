/** How the error falls, with the figures for the round on screen. */

import { useState } from "preact/hooks";
import { round, run } from "../../state/lab";
import { requestedMetric, selectMetric } from "../../state/metric";
import { seekRound } from "../../state/playback";
import { theme } from "../../state/theme";
import { Dialog } from "../common/Dialog";
import { formatRound, formatScore, getMetricName, resolveMetric } from "../describe";
import { CurvesCanvas } from "./CurvesCanvas";
import { CurvesTable } from "./CurvesTable";
import { buildCurveChart, listScoredSamples, SAMPLE_NAMES } from "./chart";
import { HalvingNote } from "./HalvingNote";
import { MetricSelect } from "./MetricSelect";

export function CurvesPanel() {
  const [isTableOpen, setIsTableOpen] = useState(false);
  const current = run.value;
  if (!current) return null;
  const metric = resolveMetric(current);
  const isScoring = metric !== selectMetric(current, requestedMetric.value);
  const name = getMetricName(current, metric);
  const figures = listScoredSamples(current).map((sample) => ({
    sample,
    text: formatScore(current, metric, current.curves[metric]?.[sample]?.[round.value]),
  }));
  const bestRound = current.bestTestRounds[metric];
  const bestText =
    bestRound &&
    `Best test ${name}: ${formatScore(current, metric, current.curves[metric]?.test?.[bestRound])} at ${formatRound(current, bestRound)}`;
  const scoresText = figures
    .map(({ sample, text }) => `${SAMPLE_NAMES[sample]} ${text}`)
    .join(", ");
  return (
    <div class="curves-panel" aria-busy={isScoring}>
      <dl class="figures">
        {figures.map(({ sample, text }) => (
          <div key={sample} class={`figure-${sample}`}>
            <dt>
              {SAMPLE_NAMES[sample]}{" "}
              {figures.length > 2 && (name.length > 9 || (sample !== "train" && sample !== "test"))
                ? ""
                : name}
            </dt>
            <dd data-figure={sample}>{text}</dd>
          </div>
        ))}
      </dl>
      {isScoring && <progress aria-label="Scoring every round" />}
      <HalvingNote run={current} />
      <CurvesCanvas
        chart={buildCurveChart(current, round.value, metric, theme.value)}
        label={`Curves of ${name}. At ${formatRound(current, round.value)}: ${scoresText}. ${bestText || ""}`}
      />
      <div class="row space-between">
        {bestRound ? (
          <button type="button" class="link" onClick={() => seekRound(bestRound)}>
            {bestText}
          </button>
        ) : null}
        <button type="button" class="link" onClick={() => setIsTableOpen(true)}>
          Data table
        </button>
      </div>
      <MetricSelect />
      {[current.result?.stopReason, ...current.header.notes].map(
        (note) =>
          note && (
            <p class="note" key={note}>
              {note}
            </p>
          ),
      )}
      {isTableOpen && (
        <Dialog title={`The curves as a table (${name})`} onClose={() => setIsTableOpen(false)}>
          <CurvesTable run={current} metric={metric} />
        </Dialog>
      )}
    </div>
  );
}
