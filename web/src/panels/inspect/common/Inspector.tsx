/** What every inspector has around its content: the round, a choice of tree, and any error. */

import type { ComponentChildren } from "preact";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { getRoundHeading } from "../../../components/describe";
import type { InspectionState } from "../../../components/inspection/useInspection";
import type { RoundHeader } from "../../../generated/rpc";
import { run } from "../../../state/lab";
import { updateSettings } from "../../../state/settings";

interface Props {
  inspection: InspectionState<{ header: RoundHeader }>;
  /** Follows the name of the round. */
  subject?: ComponentChildren;
  /** Whether further responses are still to come. */
  isPending?: boolean;
  children: ComponentChildren;
}

export function Inspector({ inspection, subject, isPending, children }: Props) {
  const { emptyMessage, errorMessage } = inspection;
  const header = inspection.value?.header;
  return (
    <div
      class="inspector"
      aria-busy={inspection.isPending || Boolean(isPending)}
      data-stale={inspection.isPending}
    >
      {header && (
        <div class="row space-between">
          <h2>
            {getRoundHeading(run.value)} {header.round}
            {subject && <span class="muted">, {subject}</span>}
          </h2>
          {header.parts.length > 0 && <PartSelect {...header} />}
        </div>
      )}
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {emptyMessage && <p class="note">{emptyMessage}</p>}
      {!header && !emptyMessage && !errorMessage && <p class="muted">Working it out…</p>}
      {children}
      {header?.note && <p class="note">{header.note}</p>}
    </div>
  );
}

function PartSelect({ parts, part }: RoundHeader) {
  return (
    <select
      aria-label="Tree of the round"
      value={part}
      onChange={({ currentTarget }) =>
        updateSettings({ part: Number(currentTarget.value), node: undefined, cut: undefined })
      }
    >
      {parts.map((name, i) => (
        <option key={name} value={i + 1}>
          {name}
        </option>
      ))}
    </select>
  );
}
