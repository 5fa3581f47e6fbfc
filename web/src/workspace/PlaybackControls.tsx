/** Play, pause, step and scrub. */

import { Icon } from "../components/common/Icon";
import { IconButton } from "../components/common/IconButton";
import { RangeInput } from "../components/common/RangeInput";
import { getLastRound } from "../rpc/run";
import { playbackPosition, timelineRun } from "../state/lab";
import { isScrubbing, playing, seekRound, stepRounds, togglePlay } from "../state/playback";
import { setting, updateSettings } from "../state/settings";

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 240];

export function PlaybackControls() {
  return (
    <fieldset class="playback-controls" aria-label="Playback">
      <button type="button" class="primary play" onClick={togglePlay} title="Space">
        <Icon name={playing.value ? "pause" : "play"} />
        {playing.value ? "Pause" : "Play"}
      </button>
      <IconButton icon="rewind" label="Rewind" onClick={() => seekRound(0)} />
      <IconButton icon="back" label="Step back" onClick={() => stepRounds(-1)} />
      <IconButton icon="forward" label="Step forward" onClick={() => stepRounds(1)} />
      <Timeline />
      <select
        aria-label="Speed"
        title="Rounds a second"
        value={setting.speed.value}
        onChange={({ currentTarget }) => updateSettings({ speed: Number(currentTarget.value) })}
      >
        {[...new Set([...SPEEDS, setting.speed.value])].map((speed) => (
          <option key={speed} value={speed}>
            {speed}/s
          </option>
        ))}
      </select>
    </fieldset>
  );
}

/** The page's first Tab stop, since all the controls come before Play. Seen only when focused. */
export function SkipToPlay() {
  const focusPlayButton = () =>
    document.querySelector<HTMLElement>(".playback-controls .play")?.focus();
  return (
    <nav aria-label="Shortcut">
      <button type="button" class="primary skip-link" onClick={focusPlayButton}>
        Skip to the model
      </button>
    </nav>
  );
}

function Timeline() {
  const lastRound = timelineRun.value ? getLastRound(timelineRun.value) : 0;
  return (
    <div class="timeline">
      <RangeInput
        aria-label="Round"
        min={0}
        max={lastRound}
        value={playbackPosition.value}
        onPressChange={(isPressed) => {
          isScrubbing.value = isPressed;
        }}
        onChange={seekRound}
      />
      <span class="round-count" style={{ width: `${2 * String(lastRound).length + 2}ch` }}>
        <b data-figure="round">{playbackPosition.value}</b> / {lastRound}
      </span>
    </div>
  );
}
