/** The result of the race with greedy CART, in words. */

import type { TreeScore } from "../../generated/rpc";

/** Equal trees can differ by rounding in their MSE. */
const RELATIVE_TOLERANCE = 1e-9;

/** −1 if `error` is lower than `other`, 1 if it is higher, and 0 for a tie or without rows. */
export function compareErrors(error: number | null, other: number | null): number {
  if (error === null || other === null) return 0;
  return Math.abs(error - other) > RELATIVE_TOLERANCE * other ? Math.sign(error - other) : 0;
}

export function describeRace(manual: TreeScore, greedy: TreeScore): string {
  if (manual.leafCount === 1) return "CART gets as many leaves as you use. Can you beat it?";
  const train = compareErrors(manual.trainError, greedy.trainError);
  const test = compareErrors(manual.testError, greedy.testError);
  const getResult = (sign: number) => ["you win", "a tie", "CART wins"][sign + 1];
  if (manual.testError === null) return `Training: ${getResult(train)}.`;
  if (train === test) return `Training and test: ${getResult(train)}${train < 0 ? "!" : "."}`;
  return `Training: ${getResult(train)}. Test: ${getResult(test)}.`;
}
