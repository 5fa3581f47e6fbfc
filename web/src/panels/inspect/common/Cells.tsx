/** The cells of a table, and a plain table of them. */

import { ClassName } from "../../../components/inspection/ClassName";
import type { ExplanationColumn, ExplanationTable } from "../../../generated/rpc";
import { formatCount, formatNumber } from "../../../utils/format";
import { formatWithoutTrailingZeros } from "./mathml";

/** Cells are written to three figures, unless `digits` asks for more. */
export function Cell({
  column,
  rowIndex,
  digits,
}: {
  column: ExplanationColumn;
  rowIndex: number;
  digits?: number;
}) {
  const cell = column.cells[rowIndex];
  if (typeof cell === "string") return <>{cell}</>;
  if (column.kind === "class") return <ClassName index={cell ?? 0} />;
  if (cell !== null && Number.isInteger(cell) && cell >= 0) return <>{formatCount(cell)}</>;
  return <>{digits ? formatWithoutTrailingZeros(cell, digits) : formatNumber(cell)}</>;
}

interface Props {
  table: ExplanationTable;
  label: string;
  digits?: number;
  blank?: boolean;
}

export function PlainTable({ table: { columns, highlightedRow }, label, digits, blank }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and must do so by keyboard
    <section class="scrollable step-table" aria-label={`Table: ${label}`} tabIndex={0}>
      <table class="numbers">
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={i} scope="col" class={column.kind}>
                {column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns[0].cells.map((_, rowIndex) => (
            <tr
              key={rowIndex}
              aria-current={rowIndex === highlightedRow && !blank ? "true" : undefined}
            >
              {columns.map((column, i) => (
                <td key={i} class={`${column.kind}${column.isAnswer ? " answer" : ""}`}>
                  {!(blank && column.isAnswer) && <Cell {...{ column, rowIndex, digits }} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
