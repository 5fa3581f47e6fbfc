/** A passed step's result, its explanation, and its frequency over other samples. */

import type { ClaimFrequency, StepVerdict } from "../../../generated/rpc";
import { settings } from "../../../state/settings";
import { isApplicable } from "../../../utils/schema";
import { SentenceText } from "./SentenceText";

interface Props {
  verdict: StepVerdict;
  choices: string[];
  predictedIndex: number | undefined;
  /** Applies the step's goal settings with another seed. */
  onSelectSeed(seed: number): void;
}

export function Explanation({ verdict, choices, predictedIndex, onSelectSeed }: Props) {
  const { result, explanation, correctIndex, frequency } = verdict;
  const outcomeText =
    correctIndex === null
      ? "Right."
      : `${choices[correctIndex]}${correctIndex === predictedIndex ? ", as you predicted" : ""}.`;
  return (
    <>
      <p class="lesson-text">
        <b class="lesson-verdict">{outcomeText}</b> <SentenceText sentence={result} />
      </p>
      {explanation.length > 0 && (
        <p class="lesson-text">
          <SentenceText sentence={explanation.flatMap((sentence) => [...sentence, " "])} />
        </p>
      )}
      {frequency && <FrequencyNote frequency={frequency} onSelectSeed={onSelectSeed} />}
    </>
  );
}

function FrequencyNote({
  frequency,
  onSelectSeed,
}: {
  frequency: ClaimFrequency;
  onSelectSeed: Props["onSelectSeed"];
}) {
  const { text, heldCount, seedCount, failingSeed } = frequency;
  const noun = isApplicable("split", settings.value) ? "splits" : "samples";
  return (
    <p class="help">
      {text} on {heldCount} of {seedCount} {noun}, with the lesson's settings.{" "}
      {failingSeed !== null && (
        <button type="button" class="link" onClick={() => onSelectSeed(failingSeed)}>
          Try one where it did not
        </button>
      )}
    </p>
  );
}
