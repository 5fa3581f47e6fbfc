import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const whatif: Feature = {
  panels: [
    {
      id: "whatif",
      label: "What if",
      stage: "explain",
      View: lazy(() => import("./WhatIfPanel").then((m) => m.WhatIfPanel)),
      MainView: lazy(() => import("./SliceMap").then((m) => m.SliceMap)),
    },
  ],
};
