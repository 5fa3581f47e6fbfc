/** The lesson editor: the draft's title and steps, checked as it is typed, and its sharing. */

import "./author.css";
import { useEffect, useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { IconButton } from "../../../components/common/IconButton";
import { SegmentedControl } from "../../../components/common/SegmentedControl";
import { useRpc } from "../../../components/common/useRpc";
import { showNotice } from "../../../state/notices";
import { fetchLessonText, library } from "../lessons/library";
import { OpenLessonFile } from "../lessons/OpenLessonFile";
import { createDraft, createLessonId } from "./draft";
import { formatDraft, parseDraft } from "./draftFile";
import {
  canRedoDraft,
  canUndoDraft,
  draft,
  isDraftSaved,
  setDraft,
  stepDraftHistory,
  updateDraft,
} from "./draftStore";
import { TextField } from "./fields";
import { ShareActions } from "./ShareActions";
import { formatProblem, StepList } from "./StepList";

const CHECK_DELAY_MS = 300;
const LESSON_TYPES = [
  { value: "assignment", label: "Assignment" },
  { value: "lesson", label: "Lesson" },
];

/** Checks `text` once typing pauses. The previous problems stay meanwhile. */
function useDraftCheck(text: string) {
  const [checkedText, setCheckedText] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setCheckedText(text), CHECK_DELAY_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const { value, isPending, errorMessage } = useRpc("homework.check_draft", { text: checkedText });
  const failure = errorMessage ? [{ stepIndex: null, message: errorMessage }] : [];
  return { problems: value?.problems ?? failure, isChecking: isPending || checkedText !== text };
}

export function AuthorPage() {
  const { title, summary, assignment, feedback, steps } = draft.value;
  const text = formatDraft(draft.value);
  const { problems, isChecking } = useDraftCheck(text);
  const fileProblem = problems.find(({ stepIndex }) => stepIndex === null);
  return (
    <div class="stack author" aria-busy={isChecking}>
      <div class="author-toolbar">
        <SegmentedControl
          label="Type"
          options={LESSON_TYPES}
          value={assignment ? "assignment" : "lesson"}
          onChange={(type) => updateDraft({ assignment: type === "assignment" })}
        />
        <IconButton
          icon="undo"
          label="Undo the last edit of the lesson"
          disabled={!canUndoDraft.value}
          onClick={() => stepDraftHistory(-1)}
        />
        <IconButton
          icon="redo"
          label="Redo the edit of the lesson"
          disabled={!canRedoDraft.value}
          onClick={() => stepDraftHistory(1)}
        />
      </div>
      <TextField label="Title" value={title} onChange={(title) => updateDraft({ title })} />
      <TextField label="Summary" value={summary} onChange={(summary) => updateDraft({ summary })} />
      {assignment && (
        <label class="check wrap-text">
          <input
            type="checkbox"
            checked={Boolean(feedback)}
            onChange={() => updateDraft({ feedback: !feedback })}
          />
          Students may check their answers
        </label>
      )}
      <StepList problems={problems} />
      <ErrorMessage>
        {steps.length > 0 && fileProblem && formatProblem(fileProblem.message)}
      </ErrorMessage>
      {!isDraftSaved.value && (
        <ErrorMessage>This browser cannot save the draft. Keep this page open.</ErrorMessage>
      )}
      {steps.length > 0 && (
        <ShareActions text={text} isChecking={isChecking} problemCount={problems.length} />
      )}
      <DraftSources />
    </div>
  );
}

/** Each of these replaces the draft, as one undo step. */
function DraftSources() {
  // A copy shows the answers, so a teacher's assignment is never offered.
  const copyableLessons = library.value?.outlines.filter(
    (lesson) => lesson.isBuiltIn || !lesson.isAssignment,
  );
  async function copyLesson(lessonName: string) {
    const text = await fetchLessonText(lessonName);
    setDraft({ ...parseDraft(text), id: createLessonId() });
  }
  return (
    <div class="row author-section">
      <button type="button" onClick={() => setDraft(createDraft())}>
        New
      </button>
      <OpenLessonFile label="Edit a file" onOpen={(_, text) => setDraft(parseDraft(text))} />
      <select
        aria-label="Edit a copy of a lesson"
        value=""
        onChange={({ currentTarget }) => {
          copyLesson(currentTarget.value).catch((error: Error) => showNotice(error.message));
          currentTarget.value = "";
        }}
      >
        <option value="">Edit a copy of…</option>
        {copyableLessons?.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </div>
  );
}
