/** Previews a valid draft, and shares it as a link or a file. */

import { useEffect, useState } from "preact/hooks";
import { downloadFile } from "../../../components/common/download";
import { formatLink } from "../../../state/link";
import { navigateToPreset } from "../../../state/ownWork";
import { formatPlural } from "../../../utils/format";
import { lessonAttemptCount } from "../lessons/library";
import { encodeSource } from "../lessons/source";
import { draft } from "./draftStore";

interface Props {
  /** The draft's file. */
  text: string;
  isChecking: boolean;
  problemCount: number;
}

export function ShareActions({ text, isChecking, problemCount }: Props) {
  const { id, title, assignment } = draft.value;
  // Compressed in advance, as Safari allows a clipboard write only directly in a click.
  const [encoded, setEncoded] = useState({ text: "", source: "" });
  const [copied, setCopied] = useState({ link: "", message: "" });
  useEffect(() => {
    encodeSource(text).then((source) => setEncoded({ text, source }));
  }, [text]);
  const isReady = !isChecking && !problemCount && encoded.text === text;
  const preset = { lesson: id, source: encoded.source };
  const link = new URL(formatLink(preset), location.href).href;
  const fileName = `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.toml`;

  async function copyLink() {
    try {
      await navigator.clipboard.writeText(link);
      setCopied({ link, message: "The link is copied." });
    } catch {
      setCopied({ link, message: "Select the link and copy it." });
    }
  }
  function openPreview() {
    navigateToPreset(preset);
    lessonAttemptCount.value++;
  }
  const problemStatus = problemCount && `${formatPlural(problemCount, "problem")} to fix.`;
  const isLinkShown = isReady && copied.link === link;
  return (
    <div class="stack author-section">
      <p class="help" role="status">
        {isChecking ? "Checking…" : problemStatus || (isLinkShown ? copied.message : "Checked.")}
      </p>
      <fieldset class="row" disabled={!isReady} aria-label="Share the lesson">
        <button type="button" class="primary" onClick={openPreview}>
          Preview
        </button>
        <button type="button" onClick={copyLink}>
          Copy link
        </button>
        <button type="button" onClick={() => downloadFile(fileName, text, "application/toml")}>
          Save file
        </button>
      </fieldset>
      {isLinkShown && (
        <input
          type="text"
          readOnly
          aria-label="Link to the lesson"
          value={link}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      )}
      {assignment && (
        <p class="help">
          Keep the file to mark with. A student who decodes the link or opens the file can read its
          answers. For another assignment, press New.
        </p>
      )}
    </div>
  );
}
