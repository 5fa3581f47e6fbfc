import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";
import { subscribeToSecondRun } from "./second-configuration";

export const compare: Feature = {
  start: subscribeToSecondRun,
  panels: [
    {
      id: "compare",
      label: "Compare",
      stage: "tune",
      View: lazy(() => import("./ComparePanel").then((m) => m.ComparePanel)),
      MainView: lazy(() => import("./CompareStage").then((m) => m.CompareStage)),
    },
    {
      id: "luck",
      label: "Is it luck?",
      stage: "tune",
      View: lazy(() => import("./reruns/RerunsPanel").then((m) => m.RerunsPanel)),
      MainView: lazy(() => import("./reruns/RerunsStage").then((m) => m.RerunsStage)),
    },
  ],
};
