/** Warns when a configuration is scored by a metric that its loss does not minimise. */

import { LOSSES, METHODS } from "../../generated/schema";
import { getOptionLabel } from "../../utils/schema";
import type { ComparedRun } from "./compared-runs";

export function LossNotes({ configurations }: { configurations: ComparedRun[] }) {
  return (
    <>
      {configurations.map(
        ({ number, run: { settings } }) =>
          METHODS[settings.method].fitsResiduals &&
          LOSSES[settings.loss].validatesOnItself && (
            <p key={number} class="note">
              {configurations.length > 1 ? `Set-up ${number}` : "This set-up"} minimises the{" "}
              {getOptionLabel("loss", settings.loss)} loss, not the MSE that is shown here.
            </p>
          ),
      )}
    </>
  );
}
