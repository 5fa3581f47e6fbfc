import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const manual: Feature = {
  panels: [
    {
      id: "manual",
      label: "By hand",
      stage: "build",
      isExpandable: true,
      hasTimeline: false,
      View: lazy(() => import("./ManualPanel").then((m) => m.ManualPanel)),
      MainView: lazy(() => import("./ManualMap").then((m) => m.ManualMap)),
    },
  ],
};
