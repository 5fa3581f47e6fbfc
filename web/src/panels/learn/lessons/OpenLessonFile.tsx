/** A button that opens a lesson file, and shows why if the engine refuses it. */

import { useRef, useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { callEngine } from "../../../rpc/client";
import { MAX_LESSON_BYTES } from "./source";

interface Props {
  label: string;
  onOpen(lessonName: string, text: string): unknown;
}

export function OpenLessonFile({ label, onOpen }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [errorMessage, setErrorMessage] = useState("");
  async function openFile(file: File) {
    if (file.size > MAX_LESSON_BYTES)
      throw new Error(`${file.name} is over the limit of ${MAX_LESSON_BYTES / 1000} kB.`);
    const text = await file.text();
    const { lessonName } = await callEngine("homework.read_lesson", { fileName: file.name, text });
    await onOpen(lessonName, text);
  }
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        aria-label={label}
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          currentTarget.value = "";
          setErrorMessage("");
          if (file) openFile(file).catch((error: Error) => setErrorMessage(error.message));
        }}
      />
      <ErrorMessage>{errorMessage}</ErrorMessage>
    </>
  );
}
