/** Under the thumbnails: which table, and which two of its features the map shows. */

import { computed } from "@preact/signals";
import { lazy } from "../../components/common/lazy";
import { BUNDLED_TABLES, selectBundledTable } from "../../components/tables/bundled";
import { FeatureSelect } from "../../components/tables/FeatureSelect";
import { SCHEMA } from "../../generated/schema";
import { run } from "../../state/lab";
import { isPartVisible, setting, settings, updateSettings } from "../../state/settings";
import { fileRecords } from "../../state/storedFiles";
import { findTableRecord, isTableLoading, selectStoredTable } from "../../state/tables";
import { isApplicable } from "../../utils/schema";
import { tableDialogRequest } from "./dialogRequest";
import { getFileLabel, StoredFileList } from "./StoredFileList";

const TableDialog = lazy(async () => (await import("./dialog/TableDialog")).TableDialog);
const CurrentLeaks = lazy(async () => (await import("./Leaks")).CurrentLeaks);

// Signals of their own, so that playing and streaming leave these controls alone.
const selectedTable = computed(() => {
  const { data, table } = settings.value;
  if (data === "table") return findTableRecord(table) ? table : "";
  return isApplicable("target", settings.value) ? data : "";
});
const header = computed(() =>
  run.value?.settings.data === setting.data.value ? run.value.header : undefined,
);

/** `name` is a bundled table's name, or the key of a stored table. */
function selectTable(name: string): void {
  if (findTableRecord(name)) selectStoredTable(name);
  else selectBundledTable(name);
}

/** One option per stored file: the reading in use, or else the one used last. */
function listStoredTables() {
  const activeKey = selectedTable.value;
  return fileRecords.value.flatMap((record) => {
    const value = Object.hasOwn(record.tables, activeKey) ? activeKey : record.latestTableKey;
    return value ? [{ value, label: getFileLabel(record) }] : [];
  });
}

export function TableControls() {
  const tables = [...BUNDLED_TABLES, ...listStoredTables()];
  return (
    <>
      <div class="table-choice">
        <select
          aria-label="Real table"
          class={selectedTable.value ? "is-selected" : undefined}
          value={selectedTable.value}
          onChange={(event) => selectTable(event.currentTarget.value)}
        >
          <option value="" disabled>
            Real tables
          </option>
          {tables.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <button type="button" onClick={() => (tableDialogRequest.value = { for: "open" })}>
          Open a file…
        </button>
      </div>
      {selectedTable.value && <TableChoices />}
      <StoredFileList />
    </>
  );
}

export function RequestedTableDialog() {
  return tableDialogRequest.value ? <TableDialog request={tableDialogRequest.value} /> : null;
}

function TableChoices() {
  const runHead = header.value;
  return (
    <>
      <div class="table-target">
        <p>
          {runHead && (
            <>
              Predicts <b>{runHead.target.label}</b>
            </>
          )}
        </p>
        <button
          type="button"
          disabled={isTableLoading.value}
          onClick={() => (tableDialogRequest.value = { for: "columns" })}
        >
          Columns…
        </button>
      </div>
      {runHead && <CurrentLeaks key={selectedTable.value} />}
      {runHead &&
        runHead.features.length > 1 &&
        (["x", "y"] as const)
          .filter(isPartVisible)
          .map((key) => (
            <FeatureSelect
              key={key}
              label={`Map ${SCHEMA[key].label.toLowerCase()}`}
              features={runHead.features}
              value={runHead.axisFeatures[key === "x" ? 0 : 1] + 1}
              onChange={(feature) => setMapAxis(key, feature, runHead.axisFeatures)}
            />
          ))}
    </>
  );
}

/** Choosing the feature that is on the other axis swaps the two. */
function setMapAxis(axis: "x" | "y", feature: number, featureIndices: number[]): void {
  const [x, y] = featureIndices.map((index) => index + 1);
  if (axis === "x") updateSettings({ x: feature, y: feature === y ? x : y });
  else updateSettings({ x: feature === x ? y : x, y: feature });
}
