/** Candidates with their cross-validated scores, each with a button that adopts it. */

import type { ScoreSummary } from "../../generated/rpc";
import { explicitSettings, settings, updateSettings } from "../../state/settings";
import type { PartialSettings } from "../../utils/schema";
import { describeCandidate, getAdoptionChanges, matchesCandidate } from "./candidates";
import type { ScoreFormat } from "./score-format";

export const adoptCandidate = (candidate: PartialSettings): void =>
  updateSettings(getAdoptionChanges(candidate, explicitSettings.peek()));

export function AdoptButton(props: { isAdopted: boolean; label: string; onClick(): void }) {
  const text = props.isAdopted ? "In use" : "Use";
  return (
    <button
      type="button"
      class="tune-adopt"
      aria-label={`${text}: ${props.label}`}
      aria-disabled={props.isAdopted}
      onClick={() => props.isAdopted || props.onClick()}
    >
      {text}
    </button>
  );
}

interface Props {
  candidates: PartialSettings[];
  summary: ScoreSummary;
  metric: ScoreFormat;
  rows: { index: number; id?: string; label?: string; help?: string }[];
}

export function CandidateTable({ candidates, summary, metric, rows }: Props) {
  return (
    <table class="numbers tune-table">
      <tbody>
        {rows.map(({ index, id, label, help }) => {
          const [candidate, text] = [candidates[index], describeCandidate(candidates[index])];
          return (
            <tr key={id ?? index}>
              <th scope="row" title={help}>
                {label && <strong>{label}: </strong>}
                <span data-figure={id}>{text}</span>
              </th>
              <td data-figure={id && `${id}-score`}>
                {metric.formatMean(summary.means[index], summary.standardErrors[index])}
              </td>
              <td>
                <AdoptButton
                  label={label ?? text}
                  isAdopted={matchesCandidate(candidate, settings.value) && !settings.value.pruned}
                  onClick={() => adoptCandidate(candidate)}
                />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
