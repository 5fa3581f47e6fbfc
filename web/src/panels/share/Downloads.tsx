/** The buttons that save what is on screen as pictures and CSV. */

import { stageExportSource } from "../../components/common/export-source";
import { getRunExport } from "../../components/curves/run-export";
import { SaveModelButton } from "../../components/report/SaveModelButton";
import { saveCurvesCsv, saveCurvesPicture, saveMapPicture } from "./exports";

const DOWNLOADS = {
  "Map as PNG": saveMapPicture,
  "Curves as PNG": saveCurvesPicture,
  "Curves as CSV": saveCurvesCsv,
};

export function Downloads() {
  const content = (stageExportSource.value ?? getRunExport)();
  return (
    <div class="share-section">
      <h3>For slides and reports</h3>
      <div class="row">
        {Object.entries(DOWNLOADS).map(([label, save]) => (
          <button
            key={label}
            type="button"
            disabled={!content}
            onClick={() => content && save(content)}
          >
            {label}
          </button>
        ))}
        <SaveModelButton />
      </div>
      {!content && <p class="help">These are ready once the fit has finished.</p>}
    </div>
  );
}
