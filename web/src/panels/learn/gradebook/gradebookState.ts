/** The state of one assignment's gradebook. Files and decisions are stored; marks are recomputed. */

import { computed, signal } from "@preact/signals";
import type { GradebookAssignment } from "../../../generated/rpc";
import { callEngine } from "../../../rpc/client";
import { createRandomId } from "../../../state/storage";
import {
  buildRows,
  type CodeVerdict,
  type FileResult,
  type SubmissionFile,
  type TeacherDecisions,
} from "./grades";
import { createStoredRecord } from "./storedRecord";
import type { FileContent } from "./submissionFiles";

const NO_DECISIONS: TeacherDecisions = { chosenFileIds: {}, points: {} };
/** Redrawing the table for every file would take longer than marking it. */
export const PUBLISH_INTERVAL_MS = 2000;

export class Gradebook {
  private readonly files;
  private readonly decisions;
  private readonly results = signal<ReadonlyMap<string, FileResult>>(new Map());
  /** By `getVerdictKey`. */
  readonly verdicts = signal<ReadonlyMap<string, CodeVerdict>>(new Map());

  constructor(
    readonly assignment: GradebookAssignment,
    readonly assignmentText: string,
  ) {
    this.files = createStoredRecord<SubmissionFile[]>(`files:${assignment.name}`, []);
    this.decisions = createStoredRecord(`decisions:${assignment.name}`, NO_DECISIONS);
  }

  readonly isLoaded = computed(() => this.files.isLoaded.value && this.decisions.isLoaded.value);
  readonly fileCount = computed(() => this.files.current.value.length);
  readonly pendingFiles = computed(() =>
    this.files.current.value.filter(({ id, problem }) => !problem && !this.results.value.has(id)),
  );
  readonly rejectedFiles = computed(() =>
    this.files.current.value.flatMap((file) => {
      const result = this.results.value.get(file.id);
      const problem = result && "problem" in result ? result.problem : file.problem;
      return problem ? { ...file, problem } : [];
    }),
  );
  readonly rows = computed(() =>
    buildRows(
      this.files.current.value,
      this.results.value,
      this.verdicts.value,
      this.decisions.current.value,
    ),
  );

  /** A file that is present already, with the same path and text, is not added again. */
  addFiles(contents: FileContent[]): Promise<void> {
    const added = contents.map((content) => ({ ...content, id: createRandomId() }));
    return this.files.updateValue((files) => [
      ...files,
      ...added.filter((file) => !files.some((f) => f.path === file.path && f.text === file.text)),
    ]);
  }

  removeFiles(ids: string[]): void {
    this.files.updateValue((files) => files.filter(({ id }) => !ids.includes(id)));
  }

  clear(): void {
    this.files.updateValue(() => []);
    this.decisions.updateValue(() => NO_DECISIONS);
  }

  chooseFile(studentKey: string, fileId: string): void {
    this.decisions.updateValue((decisions) => ({
      ...decisions,
      chosenFileIds: { ...decisions.chosenFileIds, [studentKey]: fileId },
    }));
  }

  /** Undefined `points` remove the teacher's mark. */
  setTeacherPoints(teacherKey: string, points: number | undefined): void {
    this.decisions.updateValue((decisions) => {
      const { [teacherKey]: _, ...others } = decisions.points;
      return {
        ...decisions,
        points: points === undefined ? others : { ...others, [teacherKey]: points },
      };
    });
  }

  /** Marks `pendingFiles` until there are none, or `abortSignal` is aborted. Runs no student code. */
  async markPendingFiles(abortSignal: AbortSignal): Promise<void> {
    while (this.pendingFiles.peek().length) {
      const results = new Map(this.results.peek());
      const deadline = performance.now() + PUBLISH_INTERVAL_MS;
      for (const { id, text } of this.pendingFiles.peek()) {
        const request = { assignmentText: this.assignmentText, submissionText: text };
        const result = await callEngine("gradebook.mark_file", request, {
          signal: abortSignal,
        }).catch((error: Error) => ({ problem: error.message }));
        results.set(id, result);
        if (performance.now() > deadline) break;
      }
      this.results.value = results;
    }
  }
}
