import { expect, test, vi } from "vitest";
import type { Round, Run } from "../rpc/run";
import type { Surface } from "./axes";
import { ScoreRaster } from "./score-raster";
import type { Shading } from "./shading";

class FakeImageData {
  readonly data: Uint8ClampedArray;
  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.data = new Uint8ClampedArray(4 * width * height);
  }
}

let pixels: number[] = [];
const putImageData = ({ data }: FakeImageData) => {
  pixels = [...new Uint32Array(data.buffer)];
};
vi.stubGlobal("ImageData", FakeImageData);
vi.stubGlobal("document", { createElement: () => ({ getContext: () => ({ putImageData }) }) });

const SURFACE = {
  ratio: 1,
  ctx: { save() {}, restore() {}, drawImage() {} },
} as unknown as Surface;
/** Makes each pixel equal to its score. */
const IDENTITY_COLOURS = { table: new Uint32Array(101).map((_, i) => i), low: 0, high: 100 };

/** One box, whose left, right, bottom and top are fractions of the map. */
const createRound = (edges: number[], ...values: number[]): Round => ({
  boxes: Uint16Array.from(edges, (edge) => 65535 * edge),
  boxValues: Float32Array.from(values),
});
const createRun = (channels: number, ...rounds: Round[]) =>
  ({ header: { channelCount: channels }, rounds }) as Run;

/** The pixels of a 4 x 2 image of rounds 0 to `to`, top row first. */
function rasterize(raster: ScoreRaster, run: Run, to: number, colours?: Shading["colours"]) {
  const shading = { from: 0, to, colours: colours ?? IDENTITY_COLOURS } as Shading;
  raster.draw(SURFACE, { left: 0, top: 0, width: 4, height: 2 }, run, shading, 0);
  return pixels;
}

const RUN = createRun(
  1,
  createRound([0, 1, 0, 1], 1),
  createRound([0.5, 1, 0, 1], 10),
  createRound([0.25, 0.75, 0, 0.5], 20),
);

test("each pixel is the sum of the boxes that cover it", () => {
  expect(rasterize(new ScoreRaster(), RUN, 2)).toEqual([1, 1, 11, 11, 1, 21, 31, 11]);
});

test("incremental updates equal a new raster, forwards and backwards", () => {
  const raster = new ScoreRaster();
  for (const round of [0, 2, 1, 2, 0, 1]) {
    expect(rasterize(raster, RUN, round)).toEqual(rasterize(new ScoreRaster(), RUN, round));
  }
});

test("a different run discards the cached sum", () => {
  const raster = new ScoreRaster();
  rasterize(raster, RUN, 0);
  expect(rasterize(raster, createRun(1, createRound([0, 1, 0, 1], 7)), 0)).toEqual(
    Array(8).fill(7),
  );
});

test("with several channels, the class with the largest sum colours the pixel", () => {
  const run = createRun(
    3,
    createRound([0, 1, 0, 1], 0, 2, 1),
    createRound([0, 0.5, 0.5, 1], 0, 0, 2),
  );
  const classes = rasterize(new ScoreRaster(), run, 1, (_, classIndex) => classIndex);
  expect(classes).toEqual([2, 2, 1, 1, 1, 1, 1, 1]);
});
