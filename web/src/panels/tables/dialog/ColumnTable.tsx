/** One line for each column: whether it is used, and as what kind. */

import type { ColumnPreview } from "../../../generated/rpc";
import { formatCount } from "../../../utils/format";

const KINDS = { n: "Number", d: "Date", c: "Category" };

interface Props {
  columns: ColumnPreview[];
  /** The setting `columns`: the initial of each column's kind, a capital if it is used. */
  columnCodes: string;
  target: number;
  onChange(columnCodes: string): void;
}

export function ColumnTable({ columns, columnCodes, target, onChange }: Props) {
  const setColumn = (index: number, kind: string, isUsed: boolean) =>
    onChange(
      columnCodes.slice(0, index) +
        (isUsed ? kind.toUpperCase() : kind) +
        columnCodes.slice(index + 1),
    );
  return (
    <div class="scrollable column-table">
      <table class="numbers">
        <thead>
          <tr>
            <th>Use</th>
            <th>Kind</th>
            <th>Missing</th>
            <th class="wide-only">Distinct</th>
            <th class="wide-only">First values</th>
          </tr>
        </thead>
        <tbody>
          {columns.map((column, index) => {
            const kind = columnCodes.charAt(index).toLowerCase();
            const isTarget = index + 1 === target;
            const isUsed = columnCodes[index] !== kind;
            const remark = isTarget
              ? "target"
              : !isUsed && `left out${column.leftOut ? `: ${column.leftOut}` : ""}`;
            return (
              <tr key={index} class={isTarget ? "is-target" : isUsed ? undefined : "is-left-out"}>
                <th scope="row">
                  <label>
                    <input
                      type="checkbox"
                      checked={isUsed || isTarget}
                      disabled={isTarget}
                      onChange={(event) => setColumn(index, kind, event.currentTarget.checked)}
                    />
                    <span>
                      {column.name} {remark && <small>{remark}</small>}
                    </span>
                  </label>
                </th>
                <td>
                  <select
                    aria-label={`Kind of ${column.name}`}
                    value={kind}
                    onChange={(event) => setColumn(index, event.currentTarget.value, isUsed)}
                  >
                    {Object.entries(KINDS).map(([code, label]) => (
                      <option key={code} value={code}>
                        {label}
                      </option>
                    ))}
                  </select>
                </td>
                <td>{formatCount(column.missingCount)}</td>
                <td class="wide-only">{formatCount(column.distinctCount)}</td>
                <td class="wide-only muted">{column.examples.join(" · ")}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
