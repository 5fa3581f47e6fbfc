import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const code: Feature = {
  panels: [
    {
      id: "code",
      label: "Code",
      stage: "code",
      layout: "wide",
      View: lazy(() => import("./CodePanel").then((m) => m.CodePanel)),
    },
  ],
};
