/** The picked row above its nearest neighbours, with their most important features. */

import { ClassName } from "../../components/inspection/ClassName";
import type { ProximityReport, SimilarRow } from "../../generated/rpc";
import { run } from "../../state/lab";
import { updateSettings } from "../../state/settings";
import { formatDate, formatNumber, formatPercent } from "../../utils/format";

export function NeighbourTable({ report }: { report: ProximityReport }) {
  const { picked, neighbours, features } = report;
  if (!neighbours.length) return <p class="note">No other training row shares a leaf with it.</p>;
  return (
    <div class="proximity-table scrollable">
      <table class="numbers" aria-label="The most similar training rows">
        <thead>
          <tr>
            <th scope="col">Row</th>
            <th scope="col">Proximity</th>
            <th scope="col">Truth</th>
            {features.map((name) => (
              <th key={name} scope="col" class="proximity-feature" title={name}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="proximity-picked">
            <th scope="row">Picked</th>
            <td />
            <ValueCells {...picked} />
          </tr>
          {neighbours.map((neighbour, rank) => (
            <tr key={rank}>
              <th scope="row">
                <button
                  type="button"
                  class="link"
                  aria-label={neighbour.row.name}
                  onClick={() => updateSettings({ point: neighbour.row.point })}
                >
                  {neighbour.row.name.replace("Training row ", "")}
                </button>
              </th>
              <td class="proximity-share" style={{ "--share": neighbour.proximity }}>
                {formatPercent(neighbour.proximity, 0)}
              </td>
              <ValueCells {...neighbour} />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function ValueCells({ row: { target }, values }: SimilarRow) {
  const header = run.value?.header;
  const formatTarget = header?.target.isDate ? formatDate : formatNumber;
  const isClass = Boolean(header?.classes.length) && target !== null;
  return (
    <>
      <td class="text">{isClass ? <ClassName index={target} /> : formatTarget(target)}</td>
      {values.map((value, index) => (
        <td key={index}>{value}</td>
      ))}
    </>
  );
}
