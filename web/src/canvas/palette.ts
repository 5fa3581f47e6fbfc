/** Colours. Ramps are tables of 256 packed pixels, ready to be written into an ImageData. */

import { interpolatePuOr, interpolateViridis } from "d3-scale-chromatic";

export interface Theme {
  dark: boolean;
  font: string;
  paper: string;
  ink: string;
  muted: string;
  line: string;
  accent: string;
  train: string;
  test: string;
  oob: string;
  validation: string;
  residual: string;
}

export type Ramp = Uint32Array;

/** The map keeps its colours in both themes, and so does what is drawn on it. */
export const MAP_INK = "#16141c";
export const MAP_PAPER = "#ffffff";

const BINARY_COLOURS = ["#7c4fe0", "#ffb81f"];
// Okabe and Ito's colours, which stay apart under every common colour blindness, then Tol's.
const MULTICLASS_COLOURS = [
  "#0072b2",
  "#e69f00",
  "#cc79a7",
  "#009e73",
  "#56b4e9",
  "#d55e00",
  "#d9cd2e",
  "#332288",
  "#882255",
  "#777777",
];

export const getClassColour = (index: number, classCount: number): string =>
  classCount <= 2 && index < 2
    ? BINARY_COLOURS[index]
    : MULTICLASS_COLOURS[index % MULTICLASS_COLOURS.length];

export function parseColour(colour: string): number[] {
  if (!colour.startsWith("#")) return (colour.match(/\d+/g) ?? []).map(Number);
  return [1, 3, 5].map((offset) => Number.parseInt(colour.slice(offset, offset + 2), 16));
}

/** A colour packed as a canvas's image data holds it. */
export function packPixel(colour: string, opacity = 1): number {
  const [red, green, blue] = parseColour(colour);
  return red | (green << 8) | (blue << 16) | (Math.round(255 * opacity) << 24);
}

export function createRamp(getChannels: (t: number) => number[]): Ramp {
  const bytes = new Uint8ClampedArray(4 * 256);
  for (let i = 0; i < 256; i++) bytes.set([...getChannels(i / 255), 255], 4 * i);
  return new Uint32Array(bytes.buffer);
}

export const VIRIDIS = createRamp((t) => parseColour(interpolateViridis(t)));
/** For steps up or down: purple towards the first class, orange towards the second. */
export const DIVERGING = createRamp((t) => parseColour(interpolatePuOr(0.08 + 0.8 * t)));
/** From near white to half of each class's colour, so that its points remain visible. */
export const CONFIDENCE_RAMPS = MULTICLASS_COLOURS.map(parseColour).map((full) =>
  createRamp((t) => full.map((channel) => 250 + (channel - 250) * (0.06 + 0.44 * t))),
);

export const getRampPixel = (ramp: Ramp, t: number): number =>
  ramp[t > 0 ? (t < 1 ? (255 * t + 0.5) | 0 : 255) : 0];

export function getRampColour(ramp: Ramp, t: number): string {
  const pixel = getRampPixel(ramp, t);
  return `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
}
