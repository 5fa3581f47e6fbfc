/** The areas of the product, and the panels that are currently available. */

import { computed } from "@preact/signals";
import { CurvesPanel } from "../components/curves/CurvesPanel";
import type { Feature, Panel } from "../components/feature";
import { SCHEMA } from "../generated/schema";
import { code } from "../panels/code";
import { compare } from "../panels/compare";
import { evaluate } from "../panels/evaluate";
import { exercises } from "../panels/exercises";
import { inspect } from "../panels/inspect";
import { learn } from "../panels/learn";
import { manual } from "../panels/manual";
import { proximity } from "../panels/proximity";
import { prune } from "../panels/prune";
import { scratchpad } from "../panels/scratchpad";
import { shap } from "../panels/shap";
import { share } from "../panels/share";
import { tables } from "../panels/tables";
import { threshold } from "../panels/threshold";
import { tune } from "../panels/tune";
import { whatif } from "../panels/whatif";
import { isPartVisible, setting } from "../state/settings";

export const FEATURES: Feature[] = [
  learn,
  tables,
  evaluate,
  inspect,
  manual,
  prune,
  compare,
  tune,
  threshold,
  shap,
  whatif,
  proximity,
  exercises,
  scratchpad,
  code,
  share,
];

const CURVES_PANEL: Panel = { id: "curves", label: "Curves", View: CurvesPanel };
const ALL_PANELS = [CURVES_PANEL, ...FEATURES.flatMap((feature) => feature.panels ?? [])];

// The ids as one string, so that a change of round does not count as a change of panels.
const availablePanelIds = computed(() =>
  SCHEMA.panel.options
    .flatMap(({ value }) => ALL_PANELS.filter(({ id }) => id === value))
    .filter(({ id }) =>
      id === "curves" ? isPartVisible(id) : isPartVisible("panels") || id === setting.panel.value,
    )
    .map(({ id }) => id)
    .join(),
);

export const panels = computed(() =>
  availablePanelIds.value.split(",").flatMap((id) => ALL_PANELS.filter((panel) => panel.id === id)),
);

export const openPanel = computed(
  (): Panel | undefined =>
    panels.value.find(({ id }) => id === setting.panel.value) ?? panels.value[0],
);
