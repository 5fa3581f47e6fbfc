/** Play, step and scrub through an exercise's rounds, which are not those of the lab's model. */

import { useEffect, useState } from "preact/hooks";
import { Icon } from "../../components/common/Icon";
import { IconButton } from "../../components/common/IconButton";
import { RangeInput } from "../../components/common/RangeInput";
import { roundCount, selectRound, shownRound } from "./state";

const ROUND_DURATION_MS = 400;

export function RoundPlayback({ roundName }: { roundName: string }) {
  const [isPlaying, setPlaying] = useState(false);
  const [round, lastRound] = [shownRound.value, roundCount.value];
  useEffect(() => {
    if (!isPlaying) return;
    if (round === lastRound) return setPlaying(false);
    const timer = setTimeout(() => selectRound(round + 1), ROUND_DURATION_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, round, lastRound]);

  function togglePlay(): void {
    if (!isPlaying && round === lastRound) selectRound(1);
    setPlaying(!isPlaying);
  }
  return (
    <fieldset class="playback-controls" aria-label="Playback">
      <button type="button" class="play" onClick={togglePlay}>
        <Icon name={isPlaying ? "pause" : "play"} />
        {isPlaying ? "Pause" : "Play"}
      </button>
      <IconButton icon="back" label="Step back" onClick={() => selectRound(round - 1)} />
      <IconButton icon="forward" label="Step forward" onClick={() => selectRound(round + 1)} />
      <div class="timeline">
        <RangeInput
          aria-label={roundName}
          min={1}
          max={lastRound}
          value={round}
          onChange={selectRound}
        />
        <span class="round-count">
          <b>{round}</b> / {lastRound}
        </span>
      </div>
    </fieldset>
  );
}
