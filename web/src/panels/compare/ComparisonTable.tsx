/** Metrics in a column for each configuration. */

import type { ComponentChildren } from "preact";
import { type ComparedRun, ConfigurationName } from "./compared-runs";

export interface ComparisonRow {
  /** Tests find a cell by this and its configuration's number, as in "test-2". */
  id: string;
  label: string;
  cell(configuration: ComparedRun): ComponentChildren;
}

export function ComparisonTable({
  configurations,
  rows,
}: {
  configurations: ComparedRun[];
  rows: ComparisonRow[];
}) {
  return (
    <table class="numbers comparison-table">
      <thead class={configurations.length > 1 ? undefined : "visually-hidden"}>
        <tr>
          <td />
          {configurations.map((configuration) => (
            <th key={configuration.number} scope="col">
              <ConfigurationName configuration={configuration} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, label, cell }) => (
          <tr key={id}>
            <th scope="row">{label}</th>
            {configurations.map((configuration) => (
              <td key={configuration.number} data-figure={`${id}-${configuration.number}`}>
                {cell(configuration)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
