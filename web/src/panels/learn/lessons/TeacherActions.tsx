/** Under the list of lessons: open a file from a teacher, write one, or mark homework. */

import { navigateToPreset } from "../../../state/ownWork";
import { updateSettings } from "../../../state/settings";
import { OpenLessonFile } from "./OpenLessonFile";
import { encodeSource } from "./source";

export async function openSharedLesson(lesson: string, text: string): Promise<void> {
  navigateToPreset({ lesson, source: await encodeSource(text) });
}

export const TeacherActions = () => (
  <div class="row lesson-files">
    <OpenLessonFile label="Open a lesson file" onOpen={openSharedLesson} />
    <button type="button" onClick={() => updateSettings({ guide: "author" })}>
      Write a lesson
    </button>
    <button type="button" onClick={() => updateSettings({ guide: "gradebook" })}>
      Mark homework
    </button>
  </div>
);
