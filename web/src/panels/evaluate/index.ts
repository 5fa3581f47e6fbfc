/** Evaluating a model of a table. */

import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const evaluate: Feature = {
  panels: [
    {
      id: "evaluate",
      label: "Evaluate",
      stage: "explain",
      View: lazy(async () => (await import("./EvaluatePanel")).EvaluatePanel),
    },
  ],
};
