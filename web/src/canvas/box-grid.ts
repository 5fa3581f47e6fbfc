/** Sums boxes on a coarse grid. */

/** Box edges arrive as fractions of this. */
export const MAX_BOX_COORDINATE = 65535;

/** The sum in each cell and channel, row by row from the bottom. */
export function sumBoxes(
  boxes: Uint16Array,
  values: ArrayLike<number>,
  [columnCount, rowCount]: [number, number],
): Float32Array {
  const channelCount = (4 * values.length) / boxes.length;
  const grid = new Float32Array(columnCount * rowCount * channelCount);
  const getCell = (i: number, count: number) => Math.round((boxes[i] * count) / MAX_BOX_COORDINATE);
  for (let b = 0; b < boxes.length; b += 4) {
    const [left, right] = [getCell(b, columnCount), getCell(b + 1, columnCount)];
    for (let row = getCell(b + 2, rowCount); row < getCell(b + 3, rowCount); row++) {
      const end = (row * columnCount + right) * channelCount;
      for (let i = (row * columnCount + left) * channelCount; i < end; i++)
        grid[i] += values[(b / 4) * channelCount + (i % channelCount)];
    }
  }
  return grid;
}
