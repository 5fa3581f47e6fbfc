/** The map of a model that the engine did not fit. See rendering/model_frames.py. */

import { useMemo } from "preact/hooks";
import type { Surface } from "../../canvas/axes";
import { drawMap } from "../../canvas/map";
import { createRasters } from "../../canvas/scene";
import type { ModelFrame } from "../../generated/rpc";
import type { Round, Run } from "../../rpc/run";
import { setting } from "../../state/settings";
import { Canvas } from "../common/Canvas";
import { publishFrame } from "../map/MapCanvas";

interface Props {
  /** A run on the data that `frame` was computed for. It supplies the axes and the points. */
  base: Run;
  frame: ModelFrame;
  /** The map's accessible name. */
  title: string;
}

export function ModelMap({ base, frame, title }: Props) {
  const rasters = useMemo(createRasters, []);
  const run = useMemo(() => buildFrameRun(base, frame), [base.header, frame]);
  const scene = buildScene(run, rasters);
  const draw = (surface: Surface) => publishFrame(surface, drawMap(surface, scene));
  return (
    <div class="map-box">
      <Canvas class="map" label={title} draw={draw} />
    </div>
  );
}

/** Draws `frame` once, for an exported picture. */
export function drawModelMap(surface: Surface, base: Run, frame: ModelFrame): void {
  drawMap(surface, buildScene(buildFrameRun(base, frame), createRasters()));
}

function buildScene(run: Run, rasters: ReturnType<typeof createRasters>) {
  return { run, round: 1, isolatedRound: 0, rasters, showTest: setting.test.value };
}

/** A run on the data of `base`, whose round 1 is `frame`. */
export function buildFrameRun(base: Run, frame: ModelFrame): Run {
  const round: Round = Object.fromEntries(Object.entries(frame).filter(([, array]) => array));
  return {
    ...base,
    // This method's legend reads point sizes as weights, and its map shows no next tree.
    settings: { ...base.settings, method: "adaboost" },
    header: { ...base.header, aggregation: "last" },
    rounds: [base.rounds[0], round],
    lastReceivedRound: 1,
  };
}
