/** The cost of each error, and two ways to the cheapest threshold that never read the test rows. */

import { useEffect, useId, useState } from "preact/hooks";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { useRpc } from "../../components/common/useRpc";
import { NumberField } from "../../components/controls/Slider";
import { Progress } from "../../components/report/report";
import type { ThresholdReport, ThresholdRequest } from "../../generated/rpc";
import { SCHEMA } from "../../generated/schema";
import { setting, updateSettings } from "../../state/settings";
import type { Range } from "../../utils/schema";
import { formatCost } from "./draw";
import { getThresholdRequest, setThreshold, thresholdIndex } from "./state";

export function Costs({ sweep, bayesThreshold }: ThresholdReport) {
  const request = getThresholdRequest();
  return (
    <>
      <div class="row">
        <CostField name="fpcost" label="False + costs" />
        <CostField name="fncost" label="False − costs" />
        <p class="threshold-cost threshold-total">
          <span class="muted">Total</span>
          <b data-figure="cost">{formatCost(sweep.cost[thresholdIndex.value])}</b>
        </p>
      </div>
      <div class="row">
        <span class="muted">Cheapest</span>
        <button
          type="button"
          title="False positive cost ÷ the sum of both costs"
          onClick={() => setThreshold(bayesThreshold)}
        >
          If calibrated: {bayesThreshold}
        </button>
        <ThresholdSearch key={JSON.stringify(request)} request={request} />
      </div>
    </>
  );
}

function CostField({ name, label }: { name: "fpcost" | "fncost"; label: string }) {
  return (
    <p class="threshold-cost" title={SCHEMA[name].help}>
      <span class="muted" aria-hidden="true">
        {label}
      </span>
      <NumberField
        id={useId()}
        aria-label={SCHEMA[name].label}
        range={{ ...(SCHEMA[name].range as Range), high: Number.MAX_VALUE }}
        value={setting[name].value}
        onChange={(value) => updateSettings({ [name]: value })}
      />
    </p>
  );
}

/** Its `key` must change with `request`, so that a result is never shown for another model. */
function ThresholdSearch({ request }: { request: ThresholdRequest }) {
  const [isStarted, setStarted] = useState(false);
  const search = useRpc("threshold.tune_threshold", isStarted ? request : undefined);
  const result = search.value?.threshold ?? undefined;
  const applyResult = () => {
    if (result !== undefined) setThreshold(result);
  };
  useEffect(applyResult, [result]);
  return (
    <>
      <button
        type="button"
        title="The cheapest on out-of-fold predictions of the training rows"
        aria-busy={search.isPending}
        onClick={() => (isStarted ? applyResult() : setStarted(true))}
      >
        {result === undefined ? "Cross-validate" : `Cross-validated: ${result}`}
      </button>
      {search.isPending && (
        <Progress
          label="Cross-validating"
          value={search.value?.progress}
          onCancel={() => setStarted(false)}
        />
      )}
      {search.errorMessage && <ErrorMessage>{search.errorMessage}</ErrorMessage>}
    </>
  );
}
