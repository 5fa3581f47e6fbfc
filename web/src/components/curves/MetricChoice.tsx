import { SCHEMA } from "../../generated/schema";
import type { Run } from "../../rpc/run";
import type { Metric } from "../../rpc/snapshots";
import { updateSettings } from "../../state/settings";
import { getMetricInfo } from "../../utils/metrics";
import { SegmentedControl } from "../common/SegmentedControl";

const OPTIONS = (["error", "loss"] as const).map((value) => ({
  value,
  label: getMetricInfo(value, "classification").label,
}));

/** Error rate or log loss, for views that have no other metric. */
export function MetricChoice({ run, metric }: { run: Run; metric: Metric }) {
  if (!run.header.classes.length) return null;
  return (
    <SegmentedControl
      label={SCHEMA.metric.label}
      options={OPTIONS}
      value={metric}
      onChange={(next) => updateSettings({ metric: next as Metric })}
    />
  );
}
