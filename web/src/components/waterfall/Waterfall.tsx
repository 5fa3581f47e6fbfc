/** One row's SHAP values as bars that lead from the base value to the model's output. */

import "./waterfall.css";
import { computeTicks } from "../../canvas/axes";
import { getClassColour } from "../../canvas/palette";
import type { WaterfallData } from "../../generated/rpc";
import { formatPlural } from "../../utils/format";
import { buildSteps, createFormatter } from "./steps";

interface Props {
  data: WaterfallData;
  maxBars?: number;
  selectedFeature?: number;
  /** Makes each feature's name a button. */
  onSelectFeature?(index: number): void;
}

const AXIS_PADDING = 0.05;

export function Waterfall({ data, maxBars = 8, selectedFeature, onSelectFeature }: Props) {
  const steps = buildSteps(data.baseValue, data.values, maxBars);
  const formatValue = createFormatter(data);
  const levels = [...steps.map(({ start }) => start), data.output];
  const [min, max] = [Math.min(...levels), Math.max(...levels)];
  const isFlat = max - min <= 1e-12 * Math.abs(max);
  const padding = isFlat ? Math.abs(max) || 1 : AXIS_PADDING * (max - min);
  const axis = { label: data.unit, low: min - padding, high: max + padding };
  const toPercent = (span: number) => `${(100 * span) / (axis.high - axis.low)}%`;
  const getOffset = (value: number) => toPercent(value - axis.low);

  const renderTotal = (id: string, label: string, value: number) => (
    <tr class={`waterfall-total waterfall-${id}`}>
      <th scope="row">{label}</th>
      <td class="waterfall-track">
        <span class="waterfall-connector" style={{ left: getOffset(value) }} />
        <span class="waterfall-dot" style={{ left: getOffset(value) }} />
      </td>
      <td data-figure={`shap-${id}`}>{formatValue(value)}</td>
    </tr>
  );

  const renderLabel = ([feature, ...others]: number[]) => {
    if (others.length) return formatPlural(others.length + 1, "other feature");
    const [name, value] = [data.features[feature], data.featureValues[feature]];
    const text = (
      <span class="waterfall-label" title={`${name} = ${value}`}>
        <span>{name}</span> <span class="muted">= {value}</span>
      </span>
    );
    if (!onSelectFeature) return text;
    return (
      <button type="button" class="link" onClick={() => onSelectFeature(feature)}>
        {text}
      </button>
    );
  };

  return (
    <figure class="waterfall">
      <table aria-label={`SHAP values, in ${data.unit}`}>
        <tbody>
          {renderTotal("base", "Base value", data.baseValue)}
          {steps.map(({ features, value, start }, index) => (
            <tr
              key={index}
              data-selected={features.length === 1 && features[0] === selectedFeature}
            >
              <th scope="row">{renderLabel(features)}</th>
              <td class="waterfall-track">
                <span class="waterfall-connector" style={{ left: getOffset(start) }} />
                <span class="waterfall-connector end" style={{ left: getOffset(start + value) }} />
                <span
                  class={`waterfall-bar ${value < 0 ? "negative" : "positive"}`}
                  style={{
                    left: getOffset(Math.min(start, start + value)),
                    width: toPercent(Math.abs(value)),
                    background: getClassColour(value < 0 ? 0 : 1, 2),
                  }}
                />
              </td>
              <td data-figure="shap-value">{formatValue(value, true)}</td>
            </tr>
          ))}
          {renderTotal("output", "Model's output", data.output)}
          <tr>
            <td />
            <td class="waterfall-track waterfall-axis">
              {computeTicks(axis, 3).map(([value, text]) => (
                <span key={text} aria-hidden="true" style={{ left: getOffset(value) }}>
                  {text}
                </span>
              ))}
            </td>
            <td />
          </tr>
        </tbody>
      </table>
      <figcaption>{data.unit}</figcaption>
      {data.note && <p class="help">{data.note}</p>}
    </figure>
  );
}
