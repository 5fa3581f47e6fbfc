/** The hand-built tree's errors beside those of greedy CART with as many leaves. */

import { formatScore, getMetricName } from "../../components/describe";
import type { TreeScore } from "../../generated/rpc";
import type { Run } from "../../rpc/run";
import { isGestureActive } from "../../state/settings";
import { description, greedyScore } from "./state";
import { compareErrors, describeRace } from "./verdict";

export function Race({ run }: { run: Run }) {
  const [manual, greedy] = [description.value?.score, greedyScore.value];
  const metric = getMetricName(run, "error");
  const samples = run.header.testRowCount ? (["train", "test"] as const) : (["train"] as const);
  const renderRow = (id: string, name: string, score?: TreeScore, other?: TreeScore) => (
    <tr>
      <th scope="row">{name}</th>
      <td data-figure={`${id}-leaves`}>{score?.leafCount ?? "–"}</td>
      {samples.map((sample) => {
        const key = `${sample}Error` as const;
        const isLower = score && other && compareErrors(score[key], other[key]) < 0;
        return (
          <td key={sample} class={`manual-${sample}`} data-figure={`${id}-${sample}`}>
            {isLower && <span aria-hidden="true">★ </span>}
            {formatScore(run, "error", score?.[key])}
          </td>
        );
      })}
    </tr>
  );
  return (
    <div class="manual-race">
      <table>
        <thead>
          <tr>
            <td />
            <th scope="col">Leaves</th>
            <th scope="col">Training {metric}</th>
            {samples.length > 1 && <th scope="col">Test {metric}</th>}
          </tr>
        </thead>
        <tbody>
          {renderRow("manual", "You", manual, greedy)}
          {renderRow("greedy", "Greedy CART", greedy, manual)}
        </tbody>
      </table>
      <p role="status" aria-live={isGestureActive.value ? "off" : "polite"}>
        {manual && greedy && describeRace(manual, greedy)}
      </p>
    </div>
  );
}
