/** The round's figures for each row, or the data set that it drew. Python sorts and pages them. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../../components/common/Icon";
import { usePickedRing, usePickTool } from "../../../components/inspection/mapOverlays";
import { getInspectedTreeArgs, useInspection } from "../../../components/inspection/useInspection";
import type { LedgerPage } from "../../../generated/rpc";
import { selectedPoint, selectPoint } from "../../../state/selection";
import { setting, updateSettings } from "../../../state/settings";
import { formatCount } from "../../../utils/format";
import { Cell } from "../common/Cells";
import { Inspector } from "../common/Inspector";

export function Rows({ sampleOnly }: { sampleOnly: boolean }) {
  const [point, sort] = [setting.point.value, setting.sort.value];
  // A chosen page lasts until another point is picked: then Python finds the page with it.
  const [chosenPage, setChosenPage] = useState({ point: "", page: 0 });
  const page = chosenPage.point === point ? chosenPage.page : null;
  const inspection = useInspection("ledger.list_rows", {
    ...getInspectedTreeArgs(),
    point,
    sort,
    page,
    sampleOnly,
  });
  const ledgerPage = inspection.value;
  usePickTool();
  usePickedRing();

  function sortByColumn(key: string) {
    const first = key === "row" ? key : `-${key}`;
    updateSettings({ sort: sort === first ? (key === "row" ? "-row" : key) : first });
    setChosenPage({ point, page: 0 });
  }
  function selectRow(id: number) {
    selectPoint({ kind: "train", id });
    setChosenPage({ point: `train_${id}`, page: ledgerPage?.page ?? 0 });
  }

  const subject =
    sampleOnly &&
    ledgerPage &&
    `${formatCount(ledgerPage.rowCount)} draws of ${formatCount(ledgerPage.distinctRowCount)} rows`;
  return (
    <Inspector inspection={inspection} subject={subject || "row by row"}>
      {ledgerPage && <RowTable {...{ ledgerPage, sort, sortByColumn, selectRow }} />}
      {ledgerPage && (
        <div class="row space-between">
          {sampleOnly ? (
            <MapSwitch round={ledgerPage.header.round} />
          ) : (
            <p class="help">Tap a row, or a point.</p>
          )}
          <Pager ledgerPage={ledgerPage} selectPage={(page) => setChosenPage({ point, page })} />
        </div>
      )}
    </Inspector>
  );
}

interface TableProps {
  ledgerPage: LedgerPage;
  sort: string;
  sortByColumn(key: string): void;
  selectRow(id: number): void;
}

function RowTable({
  ledgerPage: { table, keys, ids, page },
  sort,
  sortByColumn,
  selectRow,
}: TableProps) {
  const container = useRef<HTMLDivElement>(null);
  const highlightedRow =
    selectedPoint.value?.kind === "train" ? ids.indexOf(selectedPoint.value.id) : -1;
  useLayoutEffect(
    () => scrollToCurrentRow(container.current as HTMLElement),
    [highlightedRow, page, sort],
  );
  const [first, ...columns] = table.columns;
  const getSortOrder = (key: string) =>
    (sort || "row") === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
  return (
    <div class="scrollable ledger-rows" ref={container}>
      <table class="numbers">
        <thead>
          <tr>
            {table.columns.map(({ label, kind }, i) => (
              <th key={keys[i]} scope="col" class={kind} aria-sort={getSortOrder(keys[i])}>
                <button type="button" onClick={() => sortByColumn(keys[i])}>
                  {label}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody onKeyDown={stepThroughRows}>
          {Array.from(ids, (id, rowIndex) => (
            <tr
              key={rowIndex}
              aria-current={rowIndex === highlightedRow || undefined}
              onClick={() => selectRow(id)}
            >
              <th scope="row">
                <button type="button" tabIndex={rowIndex === Math.max(highlightedRow, 0) ? 0 : -1}>
                  <Cell column={first} rowIndex={rowIndex} />
                </button>
              </th>
              {columns.map((column, i) => (
                <td key={i} class={column.kind}>
                  <Cell column={column} rowIndex={rowIndex} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The rows are one stop for the Tab key, and the arrow keys move among them. */
function stepThroughRows(event: KeyboardEvent): void {
  const row = (event.target as Element).closest("tr");
  const next = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[
    event.key
  ];
  const button = next?.querySelector("button");
  if (!button) return;
  event.preventDefault();
  button.focus();
  button.click();
}

/** Scrolls the table alone: scrollIntoView would also move a phone's page away from the map. */
function scrollToCurrentRow(container: HTMLElement): void {
  const row = container.querySelector<HTMLElement>("tr[aria-current]");
  const header = container.querySelector("thead")?.offsetHeight ?? 0;
  const top = (row?.offsetTop ?? 0) - container.scrollTop;
  if (top < header || top + (row?.offsetHeight ?? 0) > container.clientHeight) {
    container.scrollTop += top - container.clientHeight / 2;
  }
}

function Pager({
  ledgerPage,
  selectPage,
}: {
  ledgerPage: LedgerPage;
  selectPage(page: number): void;
}) {
  const { page, firstIndex, rowCount, ids } = ledgerPage;
  const last = firstIndex + ids.length;
  const renderPageButton = (label: string, by: 1 | -1, disabled: boolean) => (
    <button
      type="button"
      class="borderless"
      aria-label={label}
      disabled={disabled}
      onClick={() => selectPage(page + by)}
    >
      <Icon name={by > 0 ? "forward" : "back"} />
    </button>
  );
  return (
    <div class="row">
      {renderPageButton("Earlier rows", -1, page === 0)}
      {formatCount(firstIndex + 1)}–{formatCount(last)} of {formatCount(rowCount)}
      {renderPageButton("Later rows", 1, last === rowCount)}
    </div>
  );
}

function MapSwitch({ round }: { round: number }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={setting.alone.value > 0}
        onChange={({ currentTarget }) =>
          updateSettings({ alone: currentTarget.checked ? round : undefined })
        }
      />
      Show on the map
    </label>
  );
}
