import { signal } from "@preact/signals";
import type { ShownModel } from "../../generated/rpc";
import type { Run } from "../../rpc/run";

/** The model that the last run passed to `show`, and the lab's run whose data it was given. */
export const shownModel = signal<(ShownModel & { base: Run }) | undefined>(undefined);
