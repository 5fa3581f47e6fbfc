import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const shap: Feature = {
  panels: [
    {
      id: "shap",
      label: "SHAP",
      stage: "explain",
      View: lazy(() => import("./ShapPanel").then((m) => m.ShapPanel)),
    },
  ],
};
