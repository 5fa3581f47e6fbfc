/** Traces the pixel edges where the predicted class changes, row by row, as maximal segments. */
export class BoundaryOutline {
  /** The predicted class in each column of the current row. */
  readonly classes: Uint8Array;
  /** For each column, the row at which the open segment on its left edge starts, or −1. */
  private readonly segmentStarts: Int32Array;
  private readonly changedColumns: number[] = [];
  /** The left, top, right and bottom of each segment. */
  private readonly segments: number[] = [];

  constructor(private readonly width: number) {
    this.classes = new Uint8Array(width);
    this.segmentStarts = new Int32Array(width).fill(-1);
  }

  /** Records a pixel whose class differs from the one above it. Call in increasing order of `x`. */
  setClass(x: number, classIndex: number): void {
    this.classes[x] = classIndex;
    this.changedColumns.push(x);
  }

  endRow(y: number): void {
    const { changedColumns, segments } = this;
    changedColumns.forEach((x, i) => {
      if (y > 0 && changedColumns[i - 1] !== x - 1) segments.push(x, y);
      if (y > 0 && changedColumns[i + 1] !== x + 1) segments.push(x + 1, y);
    });
    for (const x of changedColumns) {
      this.updateColumn(x, y);
      this.updateColumn(x + 1, y);
    }
    changedColumns.length = 0;
  }

  /** Fills `halfWidth` pixels on each side of the segments, which is much faster than canvas strokes. */
  paint(pixels: Uint32Array, colour: number, halfWidth: number): void {
    const { segments, width } = this;
    const height = pixels.length / width;
    for (let x = 1; x < width; x++) this.closeColumn(x, height);
    for (let i = 0; i < segments.length; i += 4) {
      const left = Math.max(0, segments[i] - halfWidth);
      const right = Math.min(width, segments[i + 2] + halfWidth);
      const bottom = Math.min(height, segments[i + 3] + halfWidth);
      for (let y = Math.max(0, segments[i + 1] - halfWidth); y < bottom; y++) {
        for (let x = left; x < right; x++) pixels[y * width + x] = colour;
      }
    }
  }

  private updateColumn(x: number, y: number): void {
    if (x === 0 || x === this.width) return;
    if (this.classes[x] === this.classes[x - 1]) this.closeColumn(x, y);
    else if (this.segmentStarts[x] < 0) this.segmentStarts[x] = y;
  }

  private closeColumn(x: number, y: number): void {
    if (this.segmentStarts[x] < 0) return;
    this.segments.push(x, this.segmentStarts[x], x, y);
    this.segmentStarts[x] = -1;
  }
}
