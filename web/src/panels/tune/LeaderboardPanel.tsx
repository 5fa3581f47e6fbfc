/** Every method, lightly tuned on the same folds, beside a constant and a linear model. */

import "./tune.css";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { Control } from "../../components/controls/Control";
import { MetricSelect } from "../../components/curves/MetricSelect";
import type { LeaderboardPlanData, LeaderboardRow } from "../../generated/rpc";
import { explicitSettings, settings, updateSettings } from "../../state/settings";
import {
  getFitKey,
  HYPERPARAMETER_SETTINGS,
  type PartialSettings,
  pickSettings,
} from "../../utils/schema";
import { AdoptButton } from "./Choices";
import { describeCandidate } from "./candidates";
import { JobProgress } from "./JobProgress";
import { getScoreFormat } from "./score-format";
import { useJob, usePlan } from "./useJob";

const METHOD_RESETS = pickSettings({}, [
  "pruned",
  ...HYPERPARAMETER_SETTINGS.map(({ key }) => key),
]);

export function LeaderboardPanel() {
  const { plan, request, isCurrent, errorMessage } = usePlan("leaderboard.describe_plan");
  return (
    <div class="tune-panel" aria-busy={!isCurrent}>
      <div class="tune-options hides-help">
        <MetricSelect />
        <Control name="folds" settings={settings.value} onChange={updateSettings} />
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {plan && <Ranking plan={plan} request={request} />}
    </div>
  );
}

function Ranking({ plan, request }: { plan: LeaderboardPlanData; request?: PartialSettings }) {
  const job = useJob("leaderboard.stream_rows", plan.key, request, !plan.isExpensive);
  const metric = getScoreFormat(plan.metric);
  const rows = job.value?.rows ?? [];
  // The constant is usually so far behind that it would squeeze the rest together.
  const scaledRows = rows.length > 1 ? rows.filter(({ name }) => name !== "constant") : rows;
  const scores = scaledRows.flatMap(({ foldScores }) => [...foldScores]).filter(Number.isFinite);
  const range = [Math.min(...scores), Math.max(...scores)];
  return (
    <div class={request ? "tune-results" : "tune-results tune-stale"}>
      <JobProgress job={job} label="Rank the methods" />
      {rows.length > 0 && (
        <table class="numbers tune-table tune-ranking">
          <thead>
            <tr>
              <th scope="col">Model</th>
              <th scope="col">
                {metric.label} ± 1 SE
                <span class="tune-scale help">
                  <span>{metric.format(range[0])}</span>
                  <span>{metric.format(range[1])}</span>
                </span>
              </th>
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.name} data-model={row.name}>
                <th scope="row">
                  <strong>{row.title}</strong>
                  <span class="tune-details help">
                    <RowDetails row={row} />
                  </span>
                </th>
                <td>
                  <span data-figure={row.name}>
                    {metric.formatMean(row.mean, row.standardError)}
                  </span>
                  <Spread row={row} range={range} />
                </td>
                <td>
                  <RowAction row={row} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p class="help">
        Each method keeps the best of a few settings, on the same {plan.foldCount} folds of the
        training rows. A dot is one fold, and a bar is the mean ± 1 standard error. Where bars
        overlap, the order may be luck.
      </p>
    </div>
  );
}

function RowDetails({ row }: { row: LeaderboardRow }) {
  if (!row.settings) return <span>{row.errorMessage ?? "Baseline"}</span>;
  const { method, ...searchedSettings } = row.settings;
  return Object.entries(searchedSettings).map(([key, value]) => (
    <span key={key}>{describeCandidate({ [key]: value })}</span>
  ));
}

function Spread({ row, range: [low, high] }: { row: LeaderboardRow; range: number[] }) {
  if (row.mean === null || row.foldScores.some((score) => score < low || score > high)) return null;
  const getOffset = (score: number) =>
    `${100 * (high > low ? (score - low) / (high - low) : 0.5)}%`;
  const [start, end] = [row.mean - (row.standardError ?? 0), row.mean + (row.standardError ?? 0)];
  return (
    <svg class="tune-spread" aria-hidden="true">
      <line x1="0" x2="100%" y1="50%" y2="50%" />
      {[...row.foldScores].filter(Number.isFinite).map((score, i) => (
        <circle key={String(i)} cx={getOffset(score)} cy="50%" r="3" />
      ))}
      <line class="tune-interval" x1={getOffset(start)} x2={getOffset(end)} y1="50%" y2="50%" />
    </svg>
  );
}

function RowAction({ row }: { row: LeaderboardRow }) {
  if (row.name === "linear" && !row.errorMessage) {
    return (
      <button
        type="button"
        class="tune-adopt"
        title="Draw it beside the current model, in Compare"
        onClick={() => updateSettings({ panel: "compare", linear: true })}
      >
        Draw
      </button>
    );
  }
  if (!row.settings) return null;
  const changes = { ...METHOD_RESETS, ...row.settings };
  const current = explicitSettings.value;
  return (
    <AdoptButton
      label={row.title}
      isAdopted={getFitKey({ ...current, ...changes }) === getFitKey(current)}
      onClick={() => updateSettings(changes)}
    />
  );
}
