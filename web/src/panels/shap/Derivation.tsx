/** One SHAP value as a table of coalitions, their outputs and their weights. */

import { FeatureSelect } from "../../components/tables/FeatureSelect";
import { createFormatter } from "../../components/waterfall/steps";
import type { ShapleyDerivation, ShapleyTerm, WaterfallData } from "../../generated/rpc";
import { updateSettings } from "../../state/settings";
import { formatPlural } from "../../utils/format";

interface Props {
  derivation: ShapleyDerivation;
  waterfall: WaterfallData;
}

export function Derivation({ derivation, waterfall }: Props) {
  const { feature, terms, total, unusedFeatureCount } = derivation;
  const { features, featureValues, unit, note } = waterfall;
  const formatValue = createFormatter(waterfall);
  const name = features[feature];
  const describeCoalition = (term: ShapleyTerm) => {
    if (!term.size) return "none";
    if (term.features) return term.features.map((index) => features[index]).join(", ");
    return `${term === terms.at(-1) ? "all" : "any"} ${term.size}`;
  };
  return (
    <>
      <FeatureSelect
        label="Feature"
        features={features}
        value={feature + 1}
        onChange={(shapfeature) => updateSettings({ shapfeature })}
      />
      <p>
        How much does learning that{" "}
        <strong>
          {name} = {featureValues[feature]}
        </strong>{" "}
        change the expected {unit}? That depends on which features are known already.
      </p>
      <table class="numbers shap-derivation">
        <thead>
          <tr>
            <th scope="col">Known already</th>
            <th scope="col">Before</th>
            <th scope="col">After</th>
            <th scope="col">Change</th>
            <th scope="col">Weight</th>
            <th scope="col">Product</th>
          </tr>
        </thead>
        <tbody>
          {terms.map((term, index) => (
            <tr key={index}>
              <th scope="row">{describeCoalition(term)}</th>
              <td>{formatValue(term.outputWithout)}</td>
              <td>{formatValue(term.outputWith)}</td>
              <td>{formatValue(term.change, true)}</td>
              <td>1/{term.weightDenominator}</td>
              <td>{formatValue(term.weightedChange, true)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={5}>
              Sum: the SHAP value of {name}
            </th>
            <td data-figure="shap-sum">{formatValue(total, true)}</td>
          </tr>
        </tfoot>
      </table>
      <ul class="shap-notes">
        <li>
          <strong>Before and after.</strong> At a split on a known feature, a tree follows this row.
          At any other split it averages both branches, by their training weight. So the first
          “before” is the base value, and the last “after” is the model's output. {note}
        </li>
        <li>
          <strong>Weight.</strong> The share of all orders of learning the features in which exactly{" "}
          {terms[0].features ? "these" : "this many"} come before {name}.
          {!terms[0].features && " A line is the exact mean over every coalition of its size."}
          {unusedFeatureCount > 0 &&
            ` No tree splits on ${formatPlural(unusedFeatureCount, "other feature")}, which the table omits.`}
        </li>
      </ul>
    </>
  );
}
