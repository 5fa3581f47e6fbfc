/**
 * Rasterizes thousands of markers into one image.
 * One canvas call per marker would cost several frames without a GPU.
 */

import type { Box, Surface } from "./axes";
import { drawMarker, type Marker } from "./markers";
import { packPixel } from "./palette";

/** The pixels that a marker covers, as (column, row, colour) triples. */
interface Sprite {
  halfSize: number;
  coveredPixels: Int32Array;
}

export interface SpriteBatch {
  /** Returns a function that draws `marker` centred on (x, y). */
  createMarkerPainter(marker: Marker): (x: number, y: number, radius: number) => void;
  /** Returns a function that draws a vertical line, one CSS pixel wide. */
  createStemPainter(colour: string, opacity: number): (x: number, y0: number, y1: number) => void;
}

const layer = document.createElement("canvas");
let buffer = new Uint32Array(0);
const sprites = new Map<string, Sprite[]>();

/** The inputs of the cached layer, if the caller supplied them. */
let cachedInputs: unknown[] | undefined;

/**
 * Draws the sprites that `drawBatch` adds, clipped to `box`. If `inputs` lists all their
 * dependencies, the layer is reused while those are unchanged.
 */
export function drawSprites(
  { ctx, ratio }: Surface,
  box: Box,
  drawBatch: (batch: SpriteBatch) => void,
  inputs?: unknown[],
): void {
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side * ratio));
  const currentInputs = inputs && [width, height, ratio, ...inputs];
  if (!currentInputs?.every((input, i) => input === cachedInputs?.[i])) {
    fillLayer(box, width, height, ratio, drawBatch);
    cachedInputs = currentInputs;
  }
  ctx.drawImage(layer, 0, 0, width, height, box.left, box.top, width / ratio, height / ratio);
}

function fillLayer(
  box: Box,
  width: number,
  height: number,
  ratio: number,
  drawBatch: (batch: SpriteBatch) => void,
): void {
  if (buffer.length < width * height) buffer = new Uint32Array(width * height);
  const pixels = buffer.subarray(0, width * height).fill(0);

  drawBatch({
    createMarkerPainter(marker) {
      const key = `${Object.values(marker)},${ratio}`;
      const bySize = sprites.get(key) ?? [];
      sprites.set(key, bySize);
      return (x, y, radius) => {
        if (Number.isNaN(x + y)) return;
        const sizeIndex = Math.round(4 * radius);
        bySize[sizeIndex] ??= createSprite(marker, sizeIndex / 4, ratio);
        const { halfSize, coveredPixels } = bySize[sizeIndex];
        const left = Math.round((x - box.left) * ratio) - halfSize;
        const top = Math.round((y - box.top) * ratio) - halfSize;
        for (let d = 0; d < coveredPixels.length; d += 3) {
          const column = left + coveredPixels[d];
          const row = top + coveredPixels[d + 1];
          if (column < 0 || column >= width || row < 0 || row >= height) continue;
          pixels[row * width + column] = compositePixel(
            coveredPixels[d + 2],
            pixels[row * width + column],
          );
        }
      };
    },
    createStemPainter(colour, opacity) {
      const pixel = packPixel(colour, opacity);
      // Overlapping lines are not blended, so each pixel costs one write.
      return (x, y0, y1) => {
        const left = Math.max(0, Math.round((x - box.left - 0.5) * ratio));
        const right = Math.min(width, left + Math.round(ratio));
        const top = Math.max(0, Math.round((Math.min(y0, y1) - box.top) * ratio));
        const bottom = Math.min(height, Math.round((Math.max(y0, y1) - box.top) * ratio));
        for (let column = left; column < right; column++) {
          for (let row = top; row < bottom; row++) pixels[row * width + column] = pixel;
        }
      };
    },
  });

  if (layer.width < width || layer.height < height) {
    Object.assign(layer, {
      width: Math.max(width, layer.width),
      height: Math.max(height, layer.height),
    });
  }
  const bytes = new Uint8ClampedArray(buffer.buffer, 0, 4 * width * height);
  layer.getContext("2d")?.putImageData(new ImageData(bytes, width), 0, 0);
}

/** Source-over compositing of two packed pixels. */
function compositePixel(source: number, destination: number): number {
  const alpha = source >>> 24;
  if (alpha === 255 || destination === 0) return source;
  const total = (alpha + ((destination >>> 24) * (255 - alpha) + 127) / 255) | 0;
  const sourceWeight = ((alpha << 8) / total) | 0;
  // Red and blue are a byte apart, so one multiplication serves both.
  const redBlue =
    ((source & 0xff00ff) * sourceWeight + (destination & 0xff00ff) * (256 - sourceWeight)) >>> 8;
  const green =
    ((source & 0xff00) * sourceWeight + (destination & 0xff00) * (256 - sourceWeight)) >>> 8;
  return (total << 24) | (redBlue & 0xff00ff) | (green & 0xff00);
}

function createSprite(marker: Marker, radius: number, ratio: number): Sprite {
  const halfSize = Math.ceil((1.35 * radius + 1.3) * ratio);
  const side = 2 * halfSize;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const ctx = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  ctx.setTransform(ratio, 0, 0, ratio, halfSize, halfSize);
  drawMarker(ctx, marker, 0, 0, radius);
  const pixels = [...new Int32Array(ctx.getImageData(0, 0, side, side).data.buffer)];
  const coveredPixels = pixels.flatMap((pixel, i) =>
    pixel ? [i % side, Math.floor(i / side), pixel] : [],
  );
  return { halfSize, coveredPixels: Int32Array.from(coveredPixels) };
}
