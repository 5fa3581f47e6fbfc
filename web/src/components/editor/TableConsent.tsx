/** The user's permission for code to read their own table. */

import { signal } from "@preact/signals";
import type { Run } from "../../rpc/run";

/** The key of the user's table that code may read. Not a setting, so that no link can set it. */
const sharedTableKey = signal<string | undefined>(undefined);

const usesOwnTable = ({ settings }: Run) => settings.data === "table";

export const isDataShared = (base: Run): boolean =>
  !usesOwnTable(base) || sharedTableKey.value === base.settings.table;

export function TableConsent({ base }: { base: Run | undefined }) {
  if (!base || !usesOwnTable(base)) return null;
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={isDataShared(base)}
        onChange={({ currentTarget }) => {
          sharedTableKey.value = currentTarget.checked ? base.settings.table : undefined;
        }}
      />
      Let this code read my table
    </label>
  );
}
