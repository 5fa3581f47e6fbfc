/** The arithmetic behind the Evaluate panel's tables and charts. */

import { computeNiceRange } from "../../canvas/plot";
import type { ForestErrors } from "../../generated/rpc";

/** Round axis limits that include every finite value. */
export function computeExtent(...lists: ArrayLike<number>[]): { low: number; high: number } {
  const values = lists.flatMap((list) => Array.from(list)).filter(Number.isFinite);
  const [min, max] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const margin = max - min > 1e-9 * Math.abs(max) ? 0 : Math.abs(max) / 20 || 1;
  return computeNiceRange(min - margin, max + margin);
}

/** Feature indices by descending importance. Those beyond `importances` are pending: last. */
export function rankFeatures(featureCount: number, importances: ArrayLike<number>): number[] {
  const getImportance = (index: number) => importances[index] ?? -Number.MAX_VALUE;
  return Array.from({ length: featureCount }, (_, index) => index).sort(
    (a, b) => getImportance(b) - getImportance(a),
  );
}

/** A fraction in percentage points, with a true minus sign and no negative zero. */
export const formatPercentagePoints = (value: number): string =>
  (100 * value).toFixed(1).replace(/^-(0\.0$)?/, (_, zero) => zero ?? "−");

/** The first forest with the lowest out-of-bag error, if any has one. */
export function findBestOutOfBag(forests: ForestErrors[]): ForestErrors | undefined {
  const minError = Math.min(...forests.flatMap(({ oobError }) => oobError ?? []));
  return forests.find(({ oobError }) => oobError === minError);
}
