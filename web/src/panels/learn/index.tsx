/** The guide and the lessons. */

import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

export const learn: Feature = {
  Rail: lazy(() => import("./LearnRail").then((m) => m.LearnRail)),
};
