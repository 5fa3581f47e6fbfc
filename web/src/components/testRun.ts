/** For unit tests: a finished run of two rounds, with only the fields that text and charts read. */

import type { Run } from "../rpc/run";
import { type PartialSettings, resolveSettings } from "../utils/schema";

export function createTestRun(request: PartialSettings, overrides: { header?: object } = {}): Run {
  const settings = resolveSettings(request);
  const isRegression = settings.task === "regression";
  const header = {
    kind: isRegression ? "curve" : "classes",
    classes: isRegression ? [] : ["A", "B"],
    channelCount: 1,
    plannedRoundCount: 2,
    trainRowCount: 300,
    testRowCount: 100,
    x: { label: "x1" },
    y: { label: "x2" },
    target: { label: "y" },
    ...overrides.header,
  };
  const curves = {
    error: { train: [0.5, 0.2, 0.1], test: [0.5, 0.25, 0.3] },
    loss: { train: [0.7, 0.5, 0.3], test: [0.7, 0.6, 0.55] },
  };
  const bestTestRounds = { error: 1, loss: 2 };
  const result = { bestRound: 2 };
  return {
    request,
    settings,
    header,
    curves,
    bestTestRounds,
    result,
    lastReceivedRound: 2,
  } as unknown as Run;
}
