import { signal } from "@preact/signals";

interface AssignedCode {
  exerciseId: string;
  code: string | undefined;
  onChange(code: string): void;
  onPass?(): void;
}

/** An assignment's answer, which the Exercises panel edits instead of the user's practice code. */
export const assignedCode = signal<AssignedCode | undefined>(undefined);
