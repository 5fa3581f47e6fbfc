/** The strip and the error curves of the student's run and the reference's. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Surface } from "../../canvas/axes";
import { drawCurves } from "../../canvas/curves";
import { ScoreRaster } from "../../canvas/score-raster";
import { drawThumbnail } from "../../canvas/tree-picture";
import { Canvas } from "../../components/common/Canvas";
import { memo } from "../../components/common/memo";
import { buildFrameRun } from "../../components/model-map/ModelMap";
import type { ExerciseRound, ExerciseRun } from "../../generated/rpc";
import type { Run } from "../../rpc/run";
import { isCompact } from "../../state/layout";
import { formatNumber } from "../../utils/format";
import { buildErrorChart } from "./chart";
import { reference, selectRound, shownRound, studentRun } from "./state";

const THUMBNAIL_SIZE = { width: 44, height: 36 };
const raster = new ScoreRaster();

export function RoundCharts() {
  const strip = useRef<HTMLDivElement>(null);
  const round = shownRound.value;
  useLayoutEffect(() => {
    const card = strip.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (card && strip.current) {
      strip.current.scrollLeft = card.offsetLeft - strip.current.clientWidth / 2;
    }
  }, [round]);
  if (!reference.value?.run) return null;
  const { base, roundName, description, run: referenceRun } = reference.value;
  return (
    <>
      {isCompact.value && <p class="help">{description}</p>}
      <div class="exercises-strip">
        <div class="exercises-strip-labels muted" aria-hidden="true">
          <span>{roundName}</span>
          <span>Yours</span>
          <span>Reference</span>
        </div>
        <div class="exercises-cards" ref={strip}>
          {referenceRun.rounds.map((referenceRound, index) => (
            <button
              key={index}
              type="button"
              aria-current={index + 1 === round}
              onClick={() => selectRound(index + 1)}
            >
              <span>
                <span class="visually-hidden">{roundName} </span>
                {index + 1}
              </span>
              <Thumbnail base={base} round={studentRun.value?.rounds[index]} />
              <Thumbnail base={base} round={referenceRound} />
            </button>
          ))}
        </div>
      </div>
      <ErrorCurves round={round} student={studentRun.value} />
    </>
  );
}

/** The round's own tree, or the whole model if that is one tree. */
const Thumbnail = memo(({ base, round }: { base: Run; round?: ExerciseRound }) => (
  <span class="exercises-thumbnail">
    <Canvas
      fixedSize={THUMBNAIL_SIZE}
      draw={(surface) => {
        if (!round) return;
        drawThumbnail(surface, buildFrameRun(base, round.memberFrame ?? round.frame), 1, 0, raster);
      }}
    />
    {typeof round?.alpha === "number" && <span>α {formatNumber(round.alpha, 2)}</span>}
  </span>
));

function ErrorCurves({ round, student }: { round: number; student?: ExerciseRun }) {
  const referenceRun = reference.value;
  if (!referenceRun) return null;
  const draw = (surface: Surface) =>
    drawCurves(surface, buildErrorChart(referenceRun, student, round, surface.theme));
  const label = `${referenceRun.isClassification ? "Error" : "MSE"} of both runs, by round`;
  return <Canvas class="exercises-curves" label={label} draw={draw} />;
}
