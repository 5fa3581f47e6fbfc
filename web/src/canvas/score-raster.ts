/**
 * Rasterizes a sum of trees at device resolution.
 *
 * The engine sends each leaf as a box with a value. A box adds to a 2D difference array at its four
 * corners, and prefix sums along both axes give each pixel's total. A tree therefore costs
 * O(leaves), whatever its area, and stepping back subtracts the same corners.
 */

import type { Round, Run } from "../rpc/run";
import type { RunHeader } from "../rpc/snapshots";
import type { Box, Surface } from "./axes";
import { MAX_BOX_COORDINATE } from "./box-grid";
import { BoundaryOutline } from "./outline";
import { MAP_INK, packPixel } from "./palette";
import type { ClassColours, ScoreColours, Shading, Threshold } from "./shading";

/** Values are rounded to fixed point, so that subtracting a tree exactly undoes adding it. */
const FIXED_POINT_SCALE = 2 ** 24;
const MAX_BUFFER_LENGTH = 6e6;
const BOUNDARY_PIXEL = packPixel(MAP_INK);

export class ScoreRaster {
  private readonly canvas = document.createElement("canvas");
  private image = new ImageData(1, 1);
  private differences = new Float64Array(0);
  /** For each row of pixels, how many boxes begin or end there. Other rows repeat the one above. */
  private edgeCounts = new Int32Array(0);
  /** Half the boundary's width, in pixels. */
  private boundaryHalfWidth = 0;
  private threshold?: Threshold;
  private header?: RunHeader;
  private from = 0;
  private to = -1;

  draw(surface: Surface, box: Box, run: Run, shading: Shading, lineWidth: number): void {
    const { ctx, ratio } = surface;
    // With many classes, reduce the resolution to bound memory.
    const scale = Math.min(
      ratio,
      Math.sqrt(MAX_BUFFER_LENGTH / (box.width * box.height * run.header.channelCount)),
    );
    const [width, height] = [box.width, box.height].map((v) => Math.max(1, Math.round(v * scale)));
    const boundaryHalfWidth = lineWidth && Math.max(1, Math.round((lineWidth * scale) / 2));
    if (
      this.updateSum(run, shading, width, height) ||
      boundaryHalfWidth !== this.boundaryHalfWidth ||
      shading.threshold !== this.threshold
    ) {
      [this.boundaryHalfWidth, this.threshold] = [boundaryHalfWidth, shading.threshold];
      this.updatePixels(shading, run.header.channelCount);
    }

    ctx.save();
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(this.canvas, box.left, box.top, box.width, box.height);
    ctx.restore();
  }

  /** Updates the sum to rounds `from`..`to`, incrementally if cheaper. Returns whether it changed. */
  private updateSum(run: Run, { from, to }: Shading, width: number, height: number): boolean {
    const resized = width !== this.image.width || height !== this.image.height;
    const isReusable = !resized && run.header === this.header && from === this.from;
    if (isReusable && to === this.to) return false;
    if (resized) {
      this.image = new ImageData(width, height);
      Object.assign(this.canvas, { width, height });
    }
    if (!isReusable || this.to - to > to - from) {
      const size = (width + 1) * (height + 1) * run.header.channelCount;
      this.differences =
        size === this.differences.length ? this.differences.fill(0) : new Float64Array(size);
      this.edgeCounts = new Int32Array(height + 1);
      [this.header, this.from, this.to] = [run.header, from, from - 1];
    }
    while (this.to < to) this.accumulateRound(run.rounds[++this.to], 1, run.header.channelCount);
    while (this.to > to) this.accumulateRound(run.rounds[this.to--], -1, run.header.channelCount);
    return true;
  }

  private accumulateRound(
    { boxes, boxValues: values }: Round,
    sign: number,
    channels: number,
  ): void {
    if (!boxes || !values) return;
    const { differences, edgeCounts } = this;
    const { width, height } = this.image;
    const stride = (width + 1) * channels;
    for (let b = 0, v = 0; b < boxes.length; b += 4, v += channels) {
      const left = (((boxes[b] * width) / MAX_BOX_COORDINATE + 0.5) | 0) * channels;
      const right = (((boxes[b + 1] * width) / MAX_BOX_COORDINATE + 0.5) | 0) * channels;
      const bottom = height - (((boxes[b + 2] * height) / MAX_BOX_COORDINATE + 0.5) | 0);
      const top = height - (((boxes[b + 3] * height) / MAX_BOX_COORDINATE + 0.5) | 0);
      if (left === right || top === bottom) continue;
      edgeCounts[top] += sign;
      edgeCounts[bottom] += sign;
      for (let k = 0; k < channels; k++) {
        const value = (sign * Math.round(values[v + k] * FIXED_POINT_SCALE)) / FIXED_POINT_SCALE;
        if (value === 0) continue;
        differences[top * stride + left + k] += value;
        differences[top * stride + right + k] -= value;
        differences[bottom * stride + left + k] -= value;
        differences[bottom * stride + right + k] += value;
      }
    }
  }

  private updatePixels({ colours, isPositive }: Shading, channels: number): void {
    const { differences, edgeCounts } = this;
    const { width, height } = this.image;
    const pixels = new Uint32Array(this.image.data.buffer);
    const stride = (width + 1) * channels;
    const columnSums = new Float64Array(stride);
    const outline = new BoundaryOutline(width);
    for (let y = 0; y < height; y++) {
      const row = y * width;
      if (y > 0 && !edgeCounts[y]) {
        pixels.copyWithin(row, row - width, row);
        continue;
      }
      const rowDifferences = differences.subarray(y * stride, (y + 1) * stride);
      const rowPixels = pixels.subarray(row, row + width);
      if ("table" in colours) shadeScores(rowDifferences, columnSums, colours, rowPixels, outline);
      else shadeClasses(rowDifferences, columnSums, colours, isPositive, rowPixels, outline);
      outline.endRow(y);
    }
    if (this.boundaryHalfWidth) outline.paint(pixels, BOUNDARY_PIXEL, this.boundaryHalfWidth);
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }
}

/** Shades one row with one channel. `columnSums` holds the prefix sums of the rows above. */
function shadeScores(
  differences: Float64Array,
  columnSums: Float64Array,
  { table, low, high, boundary = (low + high) / 2 }: ScoreColours,
  pixels: Uint32Array,
  outline: BoundaryOutline,
): void {
  const last = table.length - 1;
  const [scale, { classes }] = [last / (high - low), outline];
  let sum = 0;
  for (let x = 0; x < pixels.length; x++) {
    columnSums[x] += differences[x];
    sum += columnSums[x];
    pixels[x] = table[sum <= low ? 0 : sum >= high ? last : ((sum - low) * scale + 0.5) | 0];
    const classIndex = sum > boundary ? 1 : 0;
    if (classIndex !== classes[x]) outline.setClass(x, classIndex);
  }
}

/** Shades one row with a channel per class. A colour is computed only where the sums change. */
function shadeClasses(
  differences: Float64Array,
  columnSums: Float64Array,
  getColour: ClassColours,
  isPositive: Shading["isPositive"],
  pixels: Uint32Array,
  outline: BoundaryOutline,
): void {
  const sums = new Float64Array(columnSums.length / (pixels.length + 1));
  let [pixel, classIndex] = [0, 0];
  for (let x = 0, i = 0; x < pixels.length; x++) {
    let changed = x === 0;
    for (let k = 0; k < sums.length; k++, i++) {
      columnSums[i] += differences[i];
      sums[k] += columnSums[i];
      changed ||= columnSums[i] !== 0;
    }
    if (changed) {
      classIndex = 0;
      for (let k = 1; k < sums.length; k++) if (sums[k] > sums[classIndex]) classIndex = k;
      pixel = getColour(sums, classIndex);
      if (isPositive) classIndex = Number(isPositive(sums));
    }
    pixels[x] = pixel;
    if (classIndex !== outline.classes[x]) outline.setClass(x, classIndex);
  }
}
