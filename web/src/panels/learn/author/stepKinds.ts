/** The kinds of step, and a new step of each kind from the lab's settings. */

import { explicitSettings, settings } from "../../../state/settings";
import {
  isApplicable,
  type Key,
  type PartialSettings,
  PRESENTATION_KEYS,
  pickSettings,
} from "../../../utils/schema";
import type { DraftStep, StepKind } from "./draft";

const CHOICES = [{ text: "", correct: true }, { text: "" }];

export const STEP_KINDS: Record<StepKind, { label: string; fields: Partial<DraftStep> }> = {
  choice: { label: "Choice", fields: { choices: CHOICES } },
  number: { label: "Number", fields: { answer: { equals: "test_error" } } },
  goal: { label: "Goal", fields: { checks: [] } },
  tree: {
    label: "Tree to build",
    fields: { checks: [{ that: "manual_leaves <= 4" }, { that: "manual_train_error <= 0.2" }] },
  },
  exercise: { label: "Exercise", fields: {} },
  text: { label: "Free text", fields: {} },
  predict: { label: "Predict, then try", fields: { choices: CHOICES, checks: [] } },
};

const NON_SETUP_KEYS: Key[] = [...PRESENTATION_KEYS, "lesson", "source", "step", "guide"];

/** The lab's settings as a step's `setup`. A tree step starts without the teacher's own tree. */
export function captureSetup(kind?: StepKind): PartialSettings {
  const explicit = explicitSettings.peek();
  const keys = (Object.keys(explicit) as Key[]).filter(
    (key) =>
      !NON_SETUP_KEYS.includes(key) &&
      isApplicable(key, settings.peek()) &&
      explicit[key] === settings.peek()[key],
  );
  const setup = pickSettings(explicit, keys);
  if (kind !== "tree") return setup;
  const { splits, loss, ...others } = setup;
  return { ...others, method: "tree", panel: "manual" };
}
