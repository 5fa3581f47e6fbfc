/** Downloads the model on screen as a model file. */

import { useEffect, useState } from "preact/hooks";
import type { EvaluationRequest } from "../../generated/rpc";
import { callEngine } from "../../rpc/client";
import { run, runSubscription } from "../../state/lab";
import { downloadFile } from "../common/download";
import { ErrorMessage } from "../common/ErrorMessage";
import { describeRound, getDisplayedRun, getEvaluationRequest, Progress } from "./report";

export const MODEL_EXTENSION = ".model";

interface State {
  request?: EvaluationRequest;
  message?: string;
  errorMessage?: string;
}

export function SaveModelButton() {
  const [{ request, message, errorMessage }, setState] = useState<State>({});

  useEffect(() => {
    if (!request) return;
    const name = `${getDisplayedRun().settings.method}${MODEL_EXTENSION}`;
    const roundName = describeRound(request.round);
    const controller = new AbortController();
    callEngine("predict.save_model", request, { signal: controller.signal }).then(
      ({ content, trainingSummary }) => {
        downloadFile(name, content as Uint8Array<ArrayBuffer>, "application/octet-stream");
        setState({ message: `Saved ${name}, at ${roundName}. ${trainingSummary}` });
      },
      (error: Error) => setState({ errorMessage: error.message }),
    );
    return () => controller.abort();
  }, [request]);

  return (
    <>
      <button
        type="button"
        disabled={!run.value || !runSubscription.isSettled.value}
        onClick={({ detail: clickCount }) =>
          !request && clickCount < 2 && setState({ request: getEvaluationRequest() })
        }
      >
        Save the model
      </button>
      <div class="save-model-status" role="status" aria-busy={Boolean(request)}>
        {request && <Progress label="Saving the model" onCancel={() => setState({})} />}
        {message && <p class="muted">{message}</p>}
        <ErrorMessage>{errorMessage}</ErrorMessage>
      </div>
    </>
  );
}
