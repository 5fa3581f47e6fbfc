/** `autoplay=1`: play from the start, once, when the run is ready and the map is in view. */

import { computed, effect, signal } from "@preact/signals";
import { isRunComplete } from "../state/completion";
import { isValidatingLink } from "../state/link";
import { playing, seekRound, togglePlay } from "../state/playback";
import { setting } from "../state/settings";

export function followAutoplay(): void {
  const isPending = signal(false);
  const isReady = computed(() => isPending.value && isRunComplete.value);

  // Each newly opened link plays once.
  effect(() => {
    isPending.value = setting.autoplay.value && !isValidatingLink.value;
  });

  effect(() => {
    if (!isReady.value) return;
    const observer = new IntersectionObserver(
      (entries) => {
        if (entries.some((entry) => entry.intersectionRatio >= 0.5)) startPlayback();
      },
      { threshold: 0.5 },
    );
    observer.observe(document.querySelector(".stage") as Element);
    return () => observer.disconnect();
  });

  function startPlayback(): void {
    isPending.value = false;
    if (playing.peek() || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    seekRound(0);
    togglePlay();
  }
}
