import { useId } from "preact/hooks";
import { SCHEMA, type Settings } from "../../generated/schema";
import { run } from "../../state/lab";
import { requestedMetric, selectMetric } from "../../state/metric";
import { settings, updateSettings } from "../../state/settings";
import { getMetricInfo } from "../../utils/metrics";
import { getOptions } from "../../utils/schema";
import { describeMetric } from "./chart";

/** Edits the setting `metric`. "auto" is shown as the metric that it selects. */
export function MetricSelect() {
  const id = useId();
  const current = run.value;
  if (!current) return null;
  const metric = selectMetric(current, requestedMetric.value);
  const values = getOptions("metric", settings.value).map(
    ({ value }) => value as Settings["metric"],
  );
  return (
    <div class="control">
      <label for={id}>{SCHEMA.metric.label}</label>
      <select
        id={id}
        value={metric}
        aria-describedby={`${id}-help`}
        onChange={(event) =>
          updateSettings({ metric: event.currentTarget.value as Settings["metric"] })
        }
      >
        {values.map(
          (value) =>
            value !== "auto" && (
              <option key={value} value={value}>
                {getMetricInfo(value, settings.value.task).label}
              </option>
            ),
        )}
      </select>
      <p class="help" id={`${id}-help`}>
        {describeMetric(current, metric)}
      </p>
    </div>
  );
}
