/** The link key `cut`: a feature's number from 1, then a position. */

export interface SplitPosition {
  /** From 0. */
  feature: number;
  /** A threshold, or i + 0.5 for a split after category i in the order of the scan. */
  position: number;
}

export function parseSplitKey(key: string): SplitPosition | undefined {
  const [featureNumber, position] = key.split("_").map(Number);
  return key ? { feature: featureNumber - 1, position } : undefined;
}

/** Rounds the position to about `resolution`, the smallest move that the pointer can make. */
export function formatSplitKey({ feature, position }: SplitPosition, resolution: number): string {
  const decimals = Math.max(1, Math.min(20, Math.ceil(-Math.log10(resolution))));
  return `${feature + 1}_${Number(position.toFixed(decimals))}`;
}
