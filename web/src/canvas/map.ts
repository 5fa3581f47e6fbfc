/** The map: the model and the data, with axes, a colour bar and a legend. */

import { drawClipped, type Frame, type Surface } from "./axes";
import { createLineSwatch, type LegendEntry } from "./legend";
import { drawMapFrame } from "./map-frame";
import { getRampColour, MAP_INK, VIRIDIS } from "./palette";
import { buildPointLegend, drawPoints } from "./points";
import { drawRegression } from "./regression";
import { getPointSizing, listPairedScenes, type Scene } from "./scene";
import { createModelLayer } from "./tree-picture";

/** Returns the frame that holds the points. */
export function drawMap(surface: Surface, scene: Scene): Frame {
  const { run, round, isolatedRound: alone, rasters: fields } = scene;
  if (run.header.kind === "curve") return drawRegression(surface, scene);

  const raster = alone ? fields.alone : fields.ensemble;
  const layer = createModelLayer(run, round, alone, raster, scene.threshold);
  const legends = listPairedScenes(scene).map((pairedScene) => buildLegend(surface, pairedScene));
  const frame = drawMapFrame(surface, run, layer, legends);
  drawClipped(surface, frame, () => {
    layer.draw(surface, frame, 1.6);
    drawPoints(surface, frame, scene);
  });
  return frame;
}

function buildLegend(surface: Surface, scene: Scene): LegendEntry[] {
  const entries = buildPointLegend(surface, scene);
  if (scene.run.header.kind === "classes") {
    const { threshold, isolatedRound, run } = scene;
    const text =
      threshold && !isolatedRound
        ? `P(${run.header.classes[threshold.classIndex]}) = ${threshold.probability.toFixed(3)}`
        : "boundary";
    entries.push({ text, swatch: createBoundarySwatch(surface) });
  }
  const { description } = getPointSizing(scene);
  return description ? [...entries, { text: description }] : entries;
}

/** The boundary is dark in both themes, so its swatch has a background in the map's colour. */
function createBoundarySwatch(surface: Surface) {
  return (x: number, y: number) => {
    surface.ctx.fillStyle = getRampColour(VIRIDIS, 0.5);
    surface.ctx.fillRect(x - 8, y - 5, 16, 10);
    createLineSwatch(surface, MAP_INK)(x, y);
  };
}
