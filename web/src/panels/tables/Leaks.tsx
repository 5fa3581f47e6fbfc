/** Features that alone predict the target almost perfectly, each with a button to drop it. */

import { useRpc } from "../../components/common/useRpc";
import type { LeakWarning } from "../../generated/rpc";
import { replaceData, settings } from "../../state/settings";
import { isTableLoading } from "../../state/tables";
import { getFitSettings, pickSettings, TABLE_KEYS } from "../../utils/schema";
import "./leaks.css";

interface Props {
  leaks: LeakWarning[];
  /** True while `leaks` is for earlier choices, which a click must not restore. */
  isStale: boolean;
  onDrop(columnCodes: string): void;
}

export function Leaks({ leaks, isStale, onDrop }: Props) {
  if (!leaks.length) return null;
  return (
    <ul class="table-leaks" aria-label="Likely leaks" aria-busy={isStale}>
      {leaks.map(({ message, name, remainingCodes }) => (
        <li key={name}>
          <p>
            <b>Likely leak.</b> {message}
          </p>
          {remainingCodes && (
            <button
              type="button"
              aria-label={`Drop ${name}`}
              // The second click of a double click would drop the feature that moves up.
              onClick={({ detail }) => !isStale && detail < 2 && onDrop(remainingCodes)}
            >
              Drop
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

const DATASET_KEYS = [
  ...(["data", "task", "seed"] as const),
  ...TABLE_KEYS.filter((key) => !["x", "y", "vary"].includes(key)),
];

/** The leaks of the table in use. */
export function CurrentLeaks() {
  const request = { settings: pickSettings(getFitSettings(settings.value), DATASET_KEYS) };
  const { value, isPending } = useRpc(
    "tables.list_leaks",
    isTableLoading.value ? undefined : request,
  );
  return (
    <Leaks
      leaks={value ?? []}
      isStale={isPending}
      onDrop={(columns) => replaceData({ columns, vary: undefined })}
    />
  );
}
