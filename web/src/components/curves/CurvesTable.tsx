/** The curves as figures, for those who cannot see them or want them exactly. */

import type { Run } from "../../rpc/run";
import type { Metric } from "../../rpc/snapshots";
import { formatScore, getRoundHeading } from "../describe";
import { listScoredSamples, SAMPLE_NAMES } from "./chart";

export function CurvesTable({ run, metric }: { run: Run; metric: Metric }) {
  const samples = listScoredSamples(run);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must take the keyboard
    <section class="scrollable" tabIndex={0} aria-label="Figures for each round">
      <table class="numbers">
        <thead>
          <tr>
            <th>{getRoundHeading(run)}</th>
            {samples.map((sample) => (
              <th key={sample}>{SAMPLE_NAMES[sample]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {run.rounds.map((_, i) => (
            <tr key={i}>
              <th scope="row">{i}</th>
              {samples.map((sample) => (
                <td key={sample}>{formatScore(run, metric, run.curves[metric]?.[sample]?.[i])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
