/** The middle of the workspace: the map, its title and its tools. */

import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { engineProgress, engineStatus } from "../../rpc/client";
import type { Run } from "../../rpc/run";
import { isolatedRound, round, run, runSubscription } from "../../state/lab";
import { isCompact, isPresenting } from "../../state/layout";
import { isRoundChanging } from "../../state/playback";
import {
  canUndo,
  isGestureActive,
  isPartVisible,
  setting,
  undo,
  updateSettings,
} from "../../state/settings";
import { formatCount } from "../../utils/format";
import { IconButton } from "../common/IconButton";
import { memo } from "../common/memo";
import { formatRound, getDatasetName, getMethodName } from "../describe";
import { describeAveraging } from "./averaging";
import { MapCanvas } from "./MapCanvas";
import { Tools } from "./Tools";
import { useMapLabel } from "./useMapLabel";

const PLACEHOLDER_MESSAGES = {
  loading: "Python is starting in your browser.",
  ready: "Fitting…",
  failed: "Python has not started.",
};

const classCount = computed(() => run.value?.header.classes.length ?? 0);
const hasTestRows = computed(() => Boolean(run.value?.header.testRowCount));

interface Props {
  /** Drawn instead of the current run and round. */
  preview?: { run: Run; round: number };
  /** Replaces the sentence on how the features that are not on the axes are treated. */
  note?: string;
}

function getShownRun({ preview }: Props) {
  if (preview) return { ...preview, isolatedRound: 0 };
  return run.value && { run: run.value, round: round.value, isolatedRound: isolatedRound.value };
}

export function MapStage({ preview, note }: Props) {
  const [areToolsOpen, setToolsOpen] = useState(false);
  const hasTools = isPartVisible("tools") && !isPresenting.value;
  const isCollapsible = hasTools && isCompact.value;
  const showsToolbar = hasTools && (!isCollapsible || areToolsOpen);
  return (
    <>
      {!isPresenting.value && (
        <MapTitle preview={preview} note={note}>
          {!isCollapsible && <TestPointsChoice />}
          {isCollapsible && !areToolsOpen && (
            <IconButton icon="undo" label="Undo" disabled={!canUndo.value} onClick={undo} />
          )}
          {isCollapsible && (
            <IconButton
              icon="paint"
              label="Tools"
              aria-pressed={areToolsOpen}
              onClick={() => setToolsOpen(!areToolsOpen)}
            />
          )}
        </MapTitle>
      )}
      {showsToolbar && (
        <Tools classCount={classCount.value}>{isCollapsible && <TestPointsChoice />}</Tools>
      )}
      <div class="map-row">
        <LiveMap preview={preview} />
      </div>
    </>
  );
}

function LiveMap(props: Props) {
  const shown = getShownRun(props);
  if (!shown) {
    const status = engineStatus.value;
    return (
      <div class="map-box map-placeholder">
        {status.state === "loading" && (
          <progress value={engineProgress.value.fraction} aria-label="Starting Python" />
        )}
        <p>
          {runSubscription.errorMessage.value
            ? "There is nothing to draw."
            : PLACEHOLDER_MESSAGES[status.state]}
        </p>
      </div>
    );
  }
  return <MapCanvas {...shown} />;
}

/** `children` are controls, which go after the title. */
export function MapTitle({ children, ...props }: Props & { children?: ComponentChildren }) {
  const shown = getShownRun(props);
  const current = shown?.run;
  // A hovered tree is not announced.
  const selectedRound = current?.rounds[setting.alone.value] ? setting.alone.value : 0;
  const label = useMapLabel(current, shown?.round ?? 0, selectedRound);
  if (!current) return <div class="stage-header" />;
  const isIdle =
    runSubscription.isSettled.value && !isRoundChanging.value && !isGestureActive.value;
  return (
    <>
      <div class="stage-header">
        <h2>
          {getMethodName(current)}
          <span class="muted">
            {" "}
            on {getDatasetName(current)}, {formatRound(current, shown.round, shown.isolatedRound)}
          </span>
        </h2>
        <FitProgress run={current} />
        {setting.alone.value > 0 && shown.isolatedRound > 0 && (
          <button type="button" class="link" onClick={() => updateSettings({ alone: undefined })}>
            Show all
          </button>
        )}
        {children}
      </div>
      <MapNote header={current.header} note={props.note} />
      <p class="visually-hidden" role="status">
        {isIdle && label}
      </p>
    </>
  );
}

export function TestPointsChoice() {
  if (!hasTestRows.value) return null;
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={setting.test.value}
        onChange={(event) => updateSettings({ test: event.currentTarget.checked || undefined })}
      />
      Test points
    </label>
  );
}

function FitProgress({ run }: { run: Run }) {
  if (runSubscription.isSettled.value) return null;
  if (engineStatus.value.state !== "ready") {
    return <p class="stage-pending">Your change applies once Python has started.</p>;
  }
  const fraction = runSubscription.isCurrent.value
    ? run.lastReceivedRound / run.header.plannedRoundCount
    : 0;
  return <progress class="stage-progress" value={fraction} aria-label="Fitting" />;
}

const MapNote = memo(({ header, note }: { header: Run["header"]; note?: string }) => {
  // A row with a missing value in either of the map's features is not drawn.
  const drawnRowCount = header.train.x.filter(
    (x, i) => !Number.isNaN(x + header.train.y[i]),
  ).length;
  const sentences = [
    header.averaging &&
      (note ?? `${describeAveraging(header)}, so a point may not match the colour under it.`),
    drawnRowCount < header.trainRowCount &&
      `${formatCount(drawnRowCount)} of ${formatCount(header.trainRowCount)} training rows are drawn.`,
  ].filter(Boolean);
  return sentences.length ? <p class="help">{sentences.join(" ")}</p> : null;
});
