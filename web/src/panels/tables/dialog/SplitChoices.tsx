/** Which rows are the test rows, and the column or file that says so. */

import { useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { Control } from "../../../components/controls/Control";
import { FeatureSelect } from "../../../components/tables/FeatureSelect";
import { FileButton } from "../../../components/tables/FileButton";
import type { TablePreview } from "../../../generated/rpc";
import { readBlobBytes } from "../../../state/fileInput";
import { testFiles } from "../../../state/storedFiles";
import { openTestFile } from "../../../state/testFile";
import { type PartialSettings, resolveSettings } from "../../../utils/schema";
import { changeSplit } from "./choices";

const COLUMN_LABELS: Record<string, [label: string, zeroLabel: string] | undefined> = {
  last: ["Order by", "Detect"],
  group: ["Group by", "Choose a column"],
  marked: ["Marker", "Detect"],
};

interface Props {
  table: TablePreview;
  draft: PartialSettings;
  onChange(changes: PartialSettings): void;
}

export function SplitChoices({ table, draft, onChange }: Props) {
  const settings = resolveSettings(draft);
  const [label, zeroLabel] = COLUMN_LABELS[settings.holdout] ?? [];
  const setSplit = (changes: PartialSettings) => onChange(changeSplit(draft, table, changes));
  return (
    <>
      <Control name="holdout" settings={settings} onChange={setSplit} />
      {label && (
        <FeatureSelect
          label={label}
          zeroLabel={zeroLabel}
          features={table.columns.map(({ name }) => name)}
          value={settings.splitby}
          onChange={(splitby) => setSplit({ splitby })}
        />
      )}
      {settings.holdout === "marked" && table.markerValues.length > 0 && (
        <FeatureSelect
          label="Test mark"
          zeroLabel="Detect"
          features={table.markerValues}
          value={settings.testvalue}
          onChange={(testvalue) => onChange({ testvalue: testvalue || undefined })}
        />
      )}
      {settings.holdout === "file" && (
        <TestFileChoice fileKey={settings.testfile} onOpen={(testfile) => onChange({ testfile })} />
      )}
      <p class="help" data-split>
        {table.split}
      </p>
    </>
  );
}

function TestFileChoice({ fileKey, onOpen }: { fileKey: string; onOpen(key: string): void }) {
  const [state, setState] = useState<{ isBusy?: boolean; errorMessage?: string }>({});
  async function openChosenFile(file: File) {
    setState({ isBusy: true });
    try {
      onOpen(await openTestFile(file.name, await readBlobBytes(file)));
      setState({});
    } catch (error) {
      setState({ errorMessage: (error as Error).message });
    }
  }
  const name = testFiles.value.get(fileKey)?.name;
  return (
    <div class="row" aria-busy={state.isBusy} data-test-file>
      <FileButton label={name ? "Replace…" : "Choose the test file…"} onFile={openChosenFile} />
      <p>{name}</p>
      <ErrorMessage>{state.errorMessage}</ErrorMessage>
    </div>
  );
}
