/** Selects the assignment to mark: a listed one, the teacher's draft, a file or a link. */

import { useState } from "preact/hooks";
import { formatDraft } from "../author/draftFile";
import { draft } from "../author/draftStore";
import { fetchLessonText, library } from "../lessons/library";
import { OpenLessonFile } from "../lessons/OpenLessonFile";
import { decodeSource } from "../lessons/source";
import { openGradebook, savedAssignments, selectAssignment } from "./selection";

async function fetchLinkedText(link: string): Promise<string> {
  const keys = new URLSearchParams(link.slice(link.indexOf("#") + 1).trim());
  const [source, lessonName] = [keys.get("source"), keys.get("lesson")];
  if (source) return decodeSource(source);
  if (lessonName) return fetchLessonText(lessonName);
  throw new Error("That link names no assignment. Paste the whole link that students were given.");
}

/** The selector's options, by group. An option's value is its group and its name. */
function listOptions() {
  const listed = library.value?.outlines.filter(({ isAssignment }) => isAssignment) ?? [];
  const drafts = draft.value.assignment && draft.value.steps.length ? [draft.value] : [];
  return {
    "Opened before": savedAssignments.current.value.map(({ name, title, text }) => ({
      name,
      title,
      getText: () => text,
    })),
    "On this site": listed.map(({ name, title }) => ({
      name,
      title,
      getText: () => fetchLessonText(name),
    })),
    "Your draft": drafts.map((value) => ({
      name: value.id,
      title: value.title || "Untitled",
      getText: () => formatDraft(value),
    })),
  };
}

export function AssignmentPicker({ onError }: { onError(message: string): void }) {
  const [isPastingLink, setPastingLink] = useState(false);
  const openName = openGradebook.value?.assignment.name;
  const groups = Object.entries(listOptions()).filter(([, options]) => options.length);

  async function openAssignment(text: string | Promise<string>): Promise<void> {
    onError("");
    try {
      await selectAssignment(await text);
      setPastingLink(false);
    } catch (error) {
      onError((error as Error).message);
    }
  }

  return (
    <div class="row gradebook-picker">
      <select
        aria-label="Assignment"
        value={openName ? `Opened before/${openName}` : ""}
        onChange={({ currentTarget }) => {
          const [group, name] = currentTarget.value.split("/");
          const option = Object.fromEntries(groups)[group].find((other) => other.name === name);
          if (option) openAssignment(option.getText());
        }}
      >
        <option value="" disabled>
          Choose the assignment…
        </option>
        {groups.map(([group, options]) => (
          <optgroup key={group} label={group}>
            {options.map(({ name, title }) => (
              <option key={name} value={`${group}/${name}`}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <OpenLessonFile label="Open its file" onOpen={(_, text) => openAssignment(text)} />
      <button
        type="button"
        aria-expanded={isPastingLink}
        onClick={() => setPastingLink(!isPastingLink)}
      >
        Use its link
      </button>
      {isPastingLink && (
        <form
          class="row"
          onSubmit={(event) => {
            event.preventDefault();
            openAssignment(fetchLinkedText(String(new FormData(event.currentTarget).get("link"))));
          }}
        >
          <input type="text" name="link" aria-label="The assignment's link" placeholder="Link" />
          <button type="submit">Open</button>
        </form>
      )}
    </div>
  );
}
