import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";
import { isApplicable } from "../../utils/schema";

export const prune: Feature = {
  panels: [
    {
      id: "prune",
      label: "Prune",
      stage: "tune",
      canShow: (settings) => isApplicable("pruned", settings),
      isExpandable: true,
      hasTimeline: false,
      View: lazy(() => import("./PrunePanel").then((m) => m.PrunePanel)),
      MainView: lazy(() => import("./PrunedMap").then((m) => m.PrunedMap)),
    },
  ],
};
