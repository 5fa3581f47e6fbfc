/** The map and the curves as files: pictures for slides, and figures for a spreadsheet. */

import { type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import { drawCurves } from "../../canvas/curves";
import { layOutLegend } from "../../canvas/legend";
import { downloadFile } from "../../components/common/download";
import type { Caption, ExportContent } from "../../components/common/export-source";
import type { Run } from "../../rpc/run";
import { theme } from "../../state/theme";

/** Drawn small and scaled up, so that text and lines can be read from the back of a hall. */
const SCALE = 3;
const WIDE = { width: 800, height: 450 };
const SQUARE = { width: 640, height: 660 };
const MARGIN = 14;
const TITLE_HEIGHT = 20;
const CAPTION_GAP = 6;

export const buildFileName = (settings: Run["settings"], ending: string): string =>
  `${settings.data}-${settings.method}-${ending}`;

export function saveMapPicture({ fileStem, map }: ExportContent): void {
  savePicture(`${fileStem}-map.png`, map.isWide ? WIDE : SQUARE, map, map.drawFunctions);
}

export function saveCurvesPicture({ fileStem, curves }: ExportContent): void {
  const draw = (surface: Surface) => drawCurves(surface, curves.chart);
  savePicture(`${fileStem}-curves.png`, WIDE, curves, [draw]);
}

/** A row for each round from 0, the model before any tree. No cell holds a user's text. */
export function saveCurvesCsv({ fileStem, csv }: ExportContent): void {
  const header = [csv.indexName, ...csv.columns.map(({ name }) => name)];
  const rows = Array.from({ length: csv.lastRound + 1 }, (_, round) => [
    round,
    ...csv.columns.map(({ values }) => (Number.isFinite(values[round]) ? values[round] : "")),
  ]);
  const text = [header, ...rows].map((cells) => `${cells.join()}\r\n`).join("");
  downloadFile(`${fileStem}-curves.csv`, text, "text/csv");
}

/** `width` is that of each plot's column: the plots stand side by side under the caption. */
function savePicture(
  name: string,
  { width, height }: typeof WIDE,
  { title, notes }: Caption,
  drawFunctions: ((surface: Surface) => void)[],
): void {
  const picture = createSurface(width * drawFunctions.length, height);
  const { ctx } = picture;
  const textWidth = picture.width - 2 * MARGIN;
  const entries = notes.flatMap((text) => (text ? { text } : []));
  const noteLayout = layOutLegend(picture, entries, textWidth);
  noteLayout.draw(MARGIN, MARGIN + TITLE_HEIGHT);
  setTextStyle(picture, "left", picture.theme.ink);
  ctx.font = `600 17px ${picture.theme.font}`;
  ctx.fillText(truncateText(ctx, title, textWidth), MARGIN, MARGIN + 9);

  const top = MARGIN + TITLE_HEIGHT + noteLayout.height + CAPTION_GAP;
  drawFunctions.forEach((draw, index) => {
    const plot = createSurface(width - 2 * MARGIN, height - top - MARGIN);
    draw(plot);
    ctx.drawImage(plot.ctx.canvas, index * width + MARGIN, top, plot.width, plot.height);
  });
  ctx.canvas.toBlob((png) => png && downloadFile(name, png, "image/png"));
}

function createSurface(width: number, height: number): Surface {
  const pixels = { width: SCALE * width, height: SCALE * height };
  const canvas = Object.assign(document.createElement("canvas"), pixels);
  const ctx = canvas.getContext("2d") as CanvasRenderingContext2D;
  ctx.scale(SCALE, SCALE);
  ctx.fillStyle = theme.peek().paper;
  ctx.fillRect(0, 0, width, height);
  return { ctx, width, height, ratio: SCALE, theme: theme.peek() };
}
