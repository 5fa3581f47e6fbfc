/** Opens links of earlier versions. The migrations are written in settings/migrations.py. */

import { MIGRATIONS } from "../generated/schema";
import { matchesCondition, parseSettings, type Value } from "../utils/schema";

/** How the version of the link that was opened last read a table file by default. */
export let linkReadOptions: Record<string, Value> = {};

/** Spells out the defaults that a link's version relied on. A link without `v` is version 1. */
export function migrateLink(given: Record<string, string>): Record<string, Value> {
  const version = Number(given.v ?? 1);
  const steps = MIGRATIONS.filter(
    (step) => step.version >= version && matchesCondition(step.when, parseSettings(given)),
  ).reverse(); // so that the earliest version's default wins
  linkReadOptions = Object.assign({}, ...steps.map((step) => step.readOptions));
  return Object.assign({}, ...steps.map((step) => step.settings), given);
}
