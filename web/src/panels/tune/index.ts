import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const tune: Feature = {
  panels: [
    {
      id: "validate",
      label: "Validate",
      stage: "tune",
      hasTimeline: false,
      View: lazy(() => import("./ValidatePanel").then((m) => m.ValidatePanel)),
    },
    {
      id: "leaderboard",
      label: "Leaderboard",
      stage: "tune",
      hasTimeline: false,
      View: lazy(() => import("./LeaderboardPanel").then((m) => m.LeaderboardPanel)),
    },
  ],
};
