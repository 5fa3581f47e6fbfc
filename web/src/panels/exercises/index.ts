import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";
import { isLearnOpen } from "../../state/ownWork";

export const exercises: Feature = {
  panels: [
    {
      id: "exercises",
      label: "Exercises",
      stage: "code",
      // Beside the Learn rail, a wide panel would hide the map.
      get layout() {
        return isLearnOpen.value ? "beside" : "wide";
      },
      hasTimeline: false,
      View: lazy(() => import("./ExercisesPanel").then((m) => m.ExercisesPanel)),
      MainView: lazy(() => import("./ExerciseStage").then((m) => m.ExerciseStage)),
    },
  ],
};
