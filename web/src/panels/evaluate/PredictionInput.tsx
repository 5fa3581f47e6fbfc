/** Choosing a file to predict, and downloading its predictions. */

import { useId, useLayoutEffect, useState } from "preact/hooks";
import { downloadFile } from "../../components/common/download";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { Progress } from "../../components/report/report";
import { FileButton } from "../../components/tables/FileButton";
import { Notes } from "../../components/tables/Notes";
import type { PredictedFile } from "../../generated/rpc";
import type { TableFile } from "../../state/storedFiles";
import { formatPlural } from "../../utils/format";

/** A model that predicts files. A new object restarts the prediction. */
export interface Predictor {
  /** Follows "Predicted 3 rows". */
  source: string;
  formatScore(error?: number | null): string;
  predict(
    file: TableFile,
    options: { signal: AbortSignal; onValue(reply: PredictedFile): void },
  ): Promise<PredictedFile>;
}

interface FileProps {
  file: TableFile;
  onChange(file: TableFile | undefined): void;
}

interface Props extends Pick<FileProps, "onChange"> {
  file: TableFile | undefined;
  /** Undefined while the model is changing. */
  predictor: Predictor | undefined;
  onSelect(file: File): void;
}

export function PredictionInput({ file, predictor, onSelect, onChange }: Props) {
  return (
    <>
      <div class="drop-zone">
        <FileButton label="Choose a file to predict" onFile={onSelect} />
        <p class="muted">
          {file?.name ?? "or drop it here"}{" "}
          {file && (
            <button
              type="button"
              class="link"
              aria-label={`Remove ${file.name}`}
              onClick={() => onChange(undefined)}
            >
              Remove
            </button>
          )}
        </p>
      </div>
      {file && <PredictionResult key={file.bytes} {...{ file, predictor, onChange }} />}
    </>
  );
}

function PredictionResult({ file, predictor, onChange }: FileProps & Pick<Props, "predictor">) {
  const [state, setState] = useState<{ result?: PredictedFile; errorMessage?: string }>({});
  const [sheets, setSheets] = useState<string[]>([]);
  const { sheet } = file.options;

  // Asked again whenever the model changes, so the download is always of the current model.
  useLayoutEffect(() => {
    setState({});
    const controller = new AbortController();
    predictor
      ?.predict(file, { signal: controller.signal, onValue: (reply) => setSheets(reply.sheets) })
      .then(
        (result) => setState({ result }),
        (error: Error) => setState({ errorMessage: error.message }),
      );
    return () => controller.abort();
  }, [sheet, predictor]);

  const { result, errorMessage } = state;
  const { summary, csv } = result ?? {};
  const name = `${file.name.replace(/\.\w+$/, "")}-predicted.csv`;
  return (
    <>
      {(sheets.length > 1 || sheet) && <SheetSelect {...{ file, sheets, onChange }} />}
      {errorMessage ? (
        <ErrorMessage>{errorMessage}</ErrorMessage>
      ) : !summary || !csv || !predictor ? (
        <Progress label="Predicting" onCancel={() => onChange(undefined)} />
      ) : (
        <>
          <p role="status" data-predicted>
            Predicted {formatPlural(summary.rowCount, "row")} {predictor.source}.
            {summary.labelledCount > 0 &&
              ` On the ${formatPlural(summary.labelledCount, "row")} with a known target, the ${predictor.formatScore(summary.error)}.`}
          </p>
          <div>
            <button
              type="button"
              onClick={() => downloadFile(name, csv as Uint8Array<ArrayBuffer>, "text/csv")}
            >
              Download the predictions
            </button>
          </div>
          <Notes notes={summary.notes} />
        </>
      )}
    </>
  );
}

function SheetSelect({ file, sheets, onChange }: FileProps & { sheets: string[] }) {
  const id = useId();
  const selected = file.options.sheet;
  return (
    <div class="control">
      <label for={id}>Sheet</label>
      <select
        id={id}
        value={selected ?? ""}
        onChange={({ currentTarget }) =>
          onChange({ ...file, options: { sheet: currentTarget.value || undefined } })
        }
      >
        <option value="">Detect</option>
        {(sheets.length || !selected ? sheets : [selected]).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
