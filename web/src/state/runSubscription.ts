/** Streams the run for some settings. The previous run stays visible until the next can be drawn. */

import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Settings } from "../generated/schema";
import { callEngine } from "../rpc/client";
import { appendSnapshot, type Run } from "../rpc/run";
import type { Snapshot } from "../rpc/snapshots";
import { getFitSettings, type PartialSettings } from "../utils/schema";
import { requestedMetric, selectMetric } from "./metric";
import { isGestureActive } from "./settings";
import { isTableLoading } from "./tables";

export class RunSubscription {
  readonly run = signal<Run | undefined>(undefined);
  /** Whether `run` belongs to the current settings. */
  readonly isCurrent = computed(
    () => getRequestKey(this.run.value?.request) === this.settingsKey.value,
  );
  /** The engine's error message for the current settings, if any. */
  readonly errorMessage = computed(() =>
    this.lastError.value?.key === this.settingsKey.value ? this.lastError.value.message : undefined,
  );
  readonly isSettled = computed(
    () =>
      (this.isCurrent.value && Boolean(this.run.value?.result)) || Boolean(this.errorMessage.value),
  );

  private readonly settingsKey: ReadonlySignal<string>;
  private readonly lastError = signal<{ key: string; message: string } | undefined>(undefined);
  private readonly isAwaitingSnapshot = signal(false);
  private requestedKey = "";
  private controller = new AbortController();

  constructor(settings: ReadonlySignal<Settings>) {
    this.settingsKey = computed(() => getRequestKey(getFitSettings(settings.value)));
  }

  /** Starts following the settings. Returns a function that stops it. */
  subscribeToSettings(): () => void {
    const dispose = effect(() => {
      const key = this.settingsKey.value;
      if (isTableLoading.value) return;
      // A drag changes the settings faster than runs finish. Cancelling each would show none,
      // so the pending run delivers its first snapshot before the latest settings are sent.
      if (key === this.requestedKey || (isGestureActive.value && this.isAwaitingSnapshot.value))
        return;
      untracked(() => this.requestRun(key));
    });
    const disposeCurves = effect(() => this.requestMissingCurves());
    return () => {
      dispose();
      disposeCurves();
      this.controller.abort();
      this.requestedKey = "";
      this.isAwaitingSnapshot.value = false;
    };
  }

  /** Shows a run that was computed ahead of time, unless the engine has already sent one. */
  setPrecomputedRun(request: PartialSettings, snapshots: Snapshot[]): void {
    if (this.run.peek() || getRequestKey(request) !== this.settingsKey.peek()) return;
    this.run.value = snapshots.reduce<Run | undefined>(
      (run, snapshot) => appendSnapshot(run, request, snapshot),
      undefined,
    );
  }

  /** Scores a finished run by a metric that was selected later. Returns a function that cancels. */
  private requestMissingCurves(): (() => void) | undefined {
    const run = this.run.value;
    if (!run?.result || !this.isCurrent.value) return undefined;
    const metric = selectMetric(run, requestedMetric.value);
    if (run.curves[metric]) return undefined;
    const controller = new AbortController();
    const request = { settings: run.request, metric };
    callEngine("curves.compute_curves", request, { signal: controller.signal }).then(
      ({ curves, bestTestRound }) => {
        this.run.value = {
          ...run,
          curves: { ...run.curves, [metric]: curves },
          bestTestRounds: { ...run.bestTestRounds, [metric]: bestTestRound },
        };
      },
      (error: Error) => {
        this.lastError.value = { key: getRequestKey(run.request), message: error.message };
      },
    );
    return () => controller.abort();
  }

  private requestRun(key: string): void {
    this.controller.abort();
    this.controller = new AbortController();
    this.requestedKey = key;
    this.lastError.value = undefined;
    this.isAwaitingSnapshot.value = true;
    const request: PartialSettings = JSON.parse(key);
    let run: Run | undefined;
    const onValue = (snapshot: Snapshot) => {
      run = appendSnapshot(run, request, snapshot);
      // Never replace a complete run with a partial one for the same settings.
      if (run.result || !this.isSettled.peek()) this.run.value = run;
      this.isAwaitingSnapshot.value = false;
    };
    callEngine(
      "run.stream_run",
      { settings: request, metric: requestedMetric.value },
      { onValue, signal: this.controller.signal },
    ).catch((error: Error) => {
      this.lastError.value = { key, message: error.message };
      this.isAwaitingSnapshot.value = false;
    });
  }
}

const getRequestKey = (request: PartialSettings | undefined): string =>
  JSON.stringify(request ?? null);
