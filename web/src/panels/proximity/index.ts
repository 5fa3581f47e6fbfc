import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";
import { METHODS } from "../../generated/schema";

export const proximity: Feature = {
  panels: [
    {
      id: "proximity",
      label: "Similar rows",
      stage: "explain",
      canShow: (settings) => METHODS[settings.method].averagesTrees,
      View: lazy(() => import("./ProximityPanel").then((m) => m.ProximityPanel)),
    },
  ],
};
