import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";
import { isApplicable } from "../../utils/schema";

export const threshold: Feature = {
  panels: [
    {
      id: "threshold",
      label: "Threshold",
      stage: "explain",
      canShow: (settings) => isApplicable("threshold", settings),
      View: lazy(async () => (await import("./ThresholdPanel")).ThresholdPanel),
    },
  ],
};
