/** Play, pause and step. These use only rounds that have been received. */

import { batch, computed, effect, signal } from "@preact/signals";
import { getLastRound } from "../rpc/run";
import { hoveredRound, playbackPosition, timelineRun } from "./lab";
import { isPlaying, setting, updateSettings } from "./settings";

export { isPlaying as playing };

/** True while the round slider is held. */
export const isScrubbing = signal(false);
/** The round may change on every frame, so observers should defer their work. */
export const isRoundChanging = computed(() => isPlaying.value || isScrubbing.value);

/** Goes to a round and pauses there. */
export function seekRound(roundIndex: number): void {
  batch(() => {
    isPlaying.value = false;
    setRound(roundIndex);
  });
}

export const stepRounds = (offset: number) => seekRound(playbackPosition.peek() + offset);

export function togglePlay(): void {
  const current = timelineRun.peek();
  if (!current) return;
  batch(() => {
    isPlaying.value = !isPlaying.peek();
    const isAtEnd = setting.round.peek() < 0 || playbackPosition.peek() >= getLastRound(current);
    if (isPlaying.peek()) setRound(isAtEnd ? 0 : playbackPosition.peek());
  });
}

function setRound(roundIndex: number): void {
  const current = timelineRun.peek();
  if (!current) return;
  const last = getLastRound(current);
  const target = Math.max(0, Math.min(Math.round(roundIndex), last));
  // The final round is not pinned, so the view follows the end of a longer run.
  const isFinalRound = target === last && target === (current.result?.bestRound ?? last);
  hoveredRound.value = 0;
  updateSettings({ round: isFinalRound && last > 0 ? undefined : target, alone: undefined });
}

effect(() => {
  if (!isPlaying.value) return;
  let pendingRounds = 0;
  let previousTime = performance.now();
  let frame = requestAnimationFrame(function advanceFrame(now) {
    frame = requestAnimationFrame(advanceFrame);
    // Capped, so that time in a hidden tab does not advance playback in one jump.
    pendingRounds += (Math.max(0, Math.min(now - previousTime, 250)) / 1000) * setting.speed.peek();
    previousTime = now;
    const current = timelineRun.peek();
    if (pendingRounds < 1 || !current) return;
    const next = Math.min(
      playbackPosition.peek() + Math.floor(pendingRounds),
      current.lastReceivedRound,
    );
    pendingRounds %= 1;
    if (current.result && next >= current.lastReceivedRound) seekRound(next);
    else setRound(next);
  });
  return () => cancelAnimationFrame(frame);
});
