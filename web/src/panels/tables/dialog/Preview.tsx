/** A table's columns, with what was guessed about them and the means to overrule it. */

import { Notes } from "../../../components/tables/Notes";
import type { BundledTable, TablePreview } from "../../../generated/rpc";
import { formatCount, formatPlural } from "../../../utils/format";
import type { PartialSettings } from "../../../utils/schema";
import { Leaks } from "../Leaks";
import { ColumnTable } from "./ColumnTable";
import { SplitChoices } from "./SplitChoices";
import { TargetChoices } from "./TargetChoices";

interface Props {
  table: TablePreview;
  draft: PartialSettings;
  /** True while `table` is for an earlier draft. */
  isStale: boolean;
  onChange(changes: PartialSettings): void;
}

export function Preview({ table, draft, isStale, onChange }: Props) {
  const columnCodes = draft.columns || table.columnCodes;
  const target = draft.target || table.target;
  // The preview of an earlier reading stays until the next arrives, unless its columns differ.
  if (columnCodes.length !== table.columns.length)
    return <progress aria-label="Reading the table" />;
  return (
    <>
      {table.origin && <About origin={table.origin} />}
      <p data-table-shape>
        <b>
          {formatPlural(table.rowCount, "row")} × {formatPlural(table.columns.length, "column")}.
        </b>{" "}
        {table.duplicateCount
          ? `${formatCount(table.duplicateCount)} ${table.duplicateCount === 1 ? "row repeats" : "rows repeat"} an earlier one.`
          : "No row is repeated."}
      </p>
      <Notes notes={table.notes} />
      <div class="table-task">
        <TargetChoices table={table} draft={draft} onChange={onChange} />
      </div>
      <div class="table-task">
        <SplitChoices table={table} draft={draft} onChange={onChange} />
      </div>
      <Leaks leaks={table.leaks} isStale={isStale} onDrop={(columns) => onChange({ columns })} />
      <ColumnTable
        columns={table.columns}
        columnCodes={columnCodes}
        target={target}
        onChange={(columns) => onChange({ columns })}
      />
    </>
  );
}

function About({ origin }: { origin: BundledTable }) {
  const renderLink = (href: string, text: string) => (
    <a href={href} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
  return (
    <div>
      <p>{origin.about}</p>
      <p class="help">
        {origin.credit} {origin.source && <>{renderLink(origin.source, "Source")}. </>}Licence:{" "}
        {renderLink(origin.licenceUrl, origin.licence)}.
      </p>
    </div>
  );
}
