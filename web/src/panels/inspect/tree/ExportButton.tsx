/** The inspected tree as text rules, SVG and PNG. */

import { useMemo, useState } from "preact/hooks";
import { getClassColour } from "../../../canvas/palette";
import { Dialog } from "../../../components/common/Dialog";
import { downloadFile } from "../../../components/common/download";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { useRpc } from "../../../components/common/useRpc";
import { MIN_TEXT_SCALE } from "../../../components/tree-diagram/drawCard";
import { drawPicture, layOutPicture } from "../../../components/tree-diagram/picture";
import type { RoundHeader, TreeDiagramData } from "../../../generated/rpc";
import { callEngine } from "../../../rpc/client";
import type { Run } from "../../../rpc/run";
import { run } from "../../../state/lab";
import { theme } from "../../../state/theme";

interface InspectedTree {
  tree: TreeDiagramData;
  header: RoundHeader;
}

export function ExportButton(props: InspectedTree) {
  // A copy of the props, so that the dialog keeps its tree while playback goes on.
  const [exported, setExported] = useState<InspectedTree & { run: Run }>();
  return (
    <>
      <button type="button" onClick={() => setExported(run.value && { ...props, run: run.value })}>
        Export
      </button>
      {exported && (
        <Dialog title="Export the tree" onClose={() => setExported(undefined)}>
          <ExportOptions {...exported} />
        </Dialog>
      )}
    </>
  );
}

function ExportOptions({
  tree,
  header: { round, part, parts },
  run,
}: InspectedTree & { run: Run }) {
  const request = { settings: run.request, round, part };
  const rules = useRpc("tree_export.export_tree", { ...request, format: "text" });
  const [errorMessage, setErrorMessage] = useState<string>();
  const isPngLegible = useMemo(() => layOutPicture(tree).viewport.k >= MIN_TEXT_SCALE, [tree]);
  const { data, method } = run.settings;
  const fileStem = `${data}-${method}-${round}${parts.length ? `-${part}` : ""}`;

  const saveRules = () =>
    downloadFile(`${fileStem}.txt`, rules.value?.text ?? "", "text/plain;charset=utf-8");
  function saveSvg() {
    const { classes } = run.header;
    const classColours = classes.map((_, index) => getClassColour(index, classes.length));
    callEngine("tree_export.export_tree", { ...request, format: "svg", classColours }).then(
      ({ text }) => downloadFile(`${fileStem}.svg`, text, "image/svg+xml"),
      (error: Error) => setErrorMessage(error.message),
    );
  }
  const savePng = () =>
    drawPicture(tree, theme.peek()).toBlob((png) =>
      png
        ? downloadFile(`${fileStem}.png`, png, "image/png")
        : setErrorMessage("The browser could not encode a PNG of this size."),
    );

  return (
    <div class="tree-export" aria-busy={rules.isPending}>
      <div class="row">
        <button type="button" disabled={!rules.value} onClick={saveRules}>
          Rules as text
        </button>
        <button type="button" onClick={saveSvg}>
          Diagram as SVG
        </button>
        <button type="button" onClick={savePng}>
          Diagram as PNG
        </button>
      </div>
      {!isPngLegible && (
        <p class="help">This tree is too large to read in a PNG. The SVG labels every node.</p>
      )}
      <ErrorMessage>{errorMessage ?? rules.errorMessage}</ErrorMessage>
      <textarea readOnly aria-label="Rules" wrap="off" rows={16} value={rules.value?.text ?? ""} />
    </div>
  );
}
