/** A lesson's sentence, with its figures formatted like the rest of the page. */

import type { FormattedNumber, StepReview } from "../../../generated/rpc";
import { formatCount, formatNumber, formatPercent } from "../../../utils/format";

export type Sentence = StepReview["question"];

export function formatFigure({ value, style }: FormattedNumber): string {
  if (style === "share") return formatPercent(value);
  if (value === null || style === "number") return formatNumber(value);
  return formatCount(value);
}

export function SentenceText({ sentence }: { sentence: Sentence }) {
  return (
    <>
      {sentence.map((part, i) =>
        typeof part === "string" ? part : <b key={i}>{formatFigure(part)}</b>,
      )}
    </>
  );
}
