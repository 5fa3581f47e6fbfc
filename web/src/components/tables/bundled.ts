/** The tables that ship with the lab. */

import { SCHEMA, type Settings } from "../../generated/schema";
import { replaceData } from "../../state/settings";
import { resolveSettings } from "../../utils/schema";

export const BUNDLED_TABLES = SCHEMA.data.options.filter(
  ({ value }) => value !== "table" && SCHEMA.target.when.data?.includes(value),
);

export function selectBundledTable(name: string): void {
  const data = name as Settings["data"];
  replaceData({ data, task: resolveSettings({ data }).task });
}
