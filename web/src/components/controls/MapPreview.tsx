/** A small copy of the map, with its scores, for when a pane has taken the map's space. */

import { ScoreRaster } from "../../canvas/score-raster";
import { drawThumbnail } from "../../canvas/tree-picture";
import { round, run } from "../../state/lab";
import { Canvas } from "../common/Canvas";
import { listScoredSamples, SAMPLE_NAMES } from "../curves/chart";
import { formatRound, formatScore, getMethodName, getMetricName, resolveMetric } from "../describe";

const raster = new ScoreRaster();

export function MapPreview() {
  const current = run.value;
  if (!current) return null;
  const shownRound = round.value;
  const metric = resolveMetric(current);
  return (
    <div class="map-preview" aria-hidden="true">
      <Canvas draw={(surface) => drawThumbnail(surface, current, shownRound, 0, raster)} />
      <div>
        <p>
          <b>{getMethodName(current)}</b>
          <br />
          {formatRound(current, shownRound)}
          {Boolean(current.result?.halvedRoundCount) && ", some steps halved"}
        </p>
        <dl class="figures">
          {listScoredSamples(current)
            .slice(0, 2)
            .map((sample) => (
              <div key={sample} class={`figure-${sample}`}>
                <dt>
                  {SAMPLE_NAMES[sample]} {getMetricName(current, metric)}
                </dt>
                <dd>
                  {formatScore(current, metric, current.curves[metric]?.[sample]?.[shownRound])}
                </dd>
              </div>
            ))}
        </dl>
      </div>
    </div>
  );
}
