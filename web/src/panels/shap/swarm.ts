/** Stacks dots that would overlap on either side of a centre line. */

/** Each dot's offset from the line, at most `maxOffset`. `positions` run along the line. */
export function computeSwarmOffsets(positions: number[], spacing: number, maxOffset: number) {
  const binCounts = new Map<number, number>();
  const levels = positions.map((position) => {
    const bin = Math.round(position / spacing);
    const count = binCounts.get(bin) ?? 0;
    binCounts.set(bin, count + 1);
    return Math.ceil(count / 2) * (count % 2 ? 1 : -1);
  });
  const step = Math.min(spacing, maxOffset / Math.max(1, ...levels));
  return levels.map((level) => level * step);
}
