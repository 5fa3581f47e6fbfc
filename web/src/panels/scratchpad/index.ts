import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const scratchpad: Feature = {
  panels: [
    {
      id: "scratchpad",
      label: "Scratchpad",
      stage: "code",
      layout: "wide",
      hasTimeline: false,
      View: lazy(() => import("./ScratchpadPanel").then((m) => m.ScratchpadPanel)),
      MainView: lazy(() => import("./ScratchpadMap").then((m) => m.ScratchpadMap)),
    },
  ],
};
