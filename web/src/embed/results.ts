/** Posts a lesson's result and a student's submission to the host page. See docs/teachers.md. */

import { lessonResult, submissionCollector } from "../state/hostReports";
import { isFramed } from "../state/storage";

export function reportResults(): void {
  if (!isFramed()) return;
  lessonResult.subscribe((result) => {
    if (!result) return;
    const { lesson, isAssignment, steps } = result;
    const complete = steps.every((step) => step.done);
    const message = { lesson, assignment: isAssignment, complete, steps };
    parent.postMessage({ type: "boosting-lab:result", ...message }, "*");
  });
}

/** A submission names a student, so it goes only to a parent whose origin the student can see. */
export function acceptCollector(source: MessageEventSource | null, origin: string): void {
  if (!isFramed() || source !== parent || origin === "null") return;
  submissionCollector.value = {
    origin,
    send: (fileName, text) =>
      parent.postMessage({ type: "boosting-lab:submission", fileName, text }, origin),
  };
}
