/** What each exercise asks. Its starter, hints and solution are in exercises/course/. */

import type { ComponentChildren, VNode } from "preact";

const Formulas = ({ children }: { children: ComponentChildren }) => (
  <div class="exercise-formulas">{children}</div>
);

const AlphaFormula = () => tex`\alpha = \frac{1}{2} \, \ln \frac{1 - e}{e}`;
const WeightFormula = () => tex`w_i \leftarrow \frac{w_i \, \exp(-\alpha \, y_i \, h_i)}{Z}`;

export const STATEMENTS: Record<string, () => VNode> = {
  gini: () => (
    <>
      <p>
        Measure how mixed a node is. <code>counts</code> is a numpy array, and {tex`p_k`} is the
        share of class {tex`k`}. A class with no rows adds nothing.
      </p>
      <Formulas>
        {tex`G = 1 - \sum\nolimits_k p_k^2`}
        {tex`H = -\sum\nolimits_k p_k \log_2 p_k`}
      </Formulas>
    </>
  ),
  gain: () => (
    <>
      <p>
        Measure how much entropy a split removes. The children have {tex`n_L`} and {tex`n_R`} of the
        parent's {tex`n`} rows. <code>entropy(counts)</code> is provided.
      </p>
      <Formulas>{tex`\text{gain} = H - \frac{n_L}{n} H_L - \frac{n_R}{n} H_R`}</Formulas>
    </>
  ),
  split: () => (
    <>
      <p>
        Find the cheapest split. Rows with <code>{"X[:, feature] <= threshold"}</code> go left. A
        child's total weight is {tex`W`}, and its Gini impurity {tex`G`} counts each row by its
        weight. A split always exists, and any of the best will do. <code>gini(counts)</code> is
        provided.
      </p>
      <Formulas>{tex`\text{cost} = W_L \, G_L + W_R \, G_R`}</Formulas>
    </>
  ),
  tree: () => (
    <>
      <p>
        Split the rows, then each side, down to <code>max_depth</code> (0 is one leaf). The provided{" "}
        <code>best_split(X, y)</code> returns <code>(feature, threshold)</code>, or None if the node
        must be a leaf. A leaf predicts its most common class.
      </p>
      <Formulas>{tex`T(x) = T_L(x) \;\text{ if }\; x_j \le t, \;\text{ else }\; T_R(x)`}</Formulas>
    </>
  ),
  bagging: () => (
    <>
      <p>
        Each tree trains on {tex`n`} rows, drawn from 0 to {tex`n - 1`} with replacement. The
        ensemble predicts the class with the most votes. Break ties as you like.
      </p>
      <Formulas>{tex`H(x) = \text{mode}(h_1(x), \ldots, h_T(x))`}</Formulas>
    </>
  ),
  oob: () => (
    <>
      <p>
        A row's vote {tex`v_i`} is the most common class among the trees that did not train on it,
        or −1 if there are none. The error counts only the rows that have a vote.
      </p>
      <Formulas>
        {tex`\text{error} = \frac{\#(v_i \ne y_i \text{ and } v_i \ge 0)}{\#(v_i \ge 0)}`}
      </Formulas>
    </>
  ),
  "adaboost-step": () => (
    <>
      <p>
        A stump with weighted error {tex`e`} gets the vote {tex`\alpha`}. Then each row is
        reweighted by its label {tex`y_i`} and its prediction {tex`h_i`}. {tex`Z`} makes the new
        weights sum to 1.
      </p>
      <Formulas>
        <AlphaFormula />
        <WeightFormula />
      </Formulas>
    </>
  ),
  adaboost: () => (
    <>
      <p>
        Start from equal weights. In each round, call the provided <code>fit_stump(X, y, w)</code>.
        It returns a function, and <code>stump(X)</code> gives the predictions {tex`h_i`}. The error{" "}
        {tex`e`} is the weight of its mistakes, and {tex`Z`} makes the new weights sum to 1.
      </p>
      <Formulas>
        <AlphaFormula />
        <WeightFormula />
      </Formulas>
    </>
  ),
  gradient: () => (
    <>
      <p>
        Start from the mean of {tex`y`}. In each round, fit a tree {tex`h`} to the residuals, and
        step by the learning rate {tex`\eta`}. The provided <code>fit_tree(X, targets)</code>{" "}
        returns a function, <code>tree(X)</code>. Return the trees unscaled.
      </p>
      <Formulas>
        {tex`r_i = y_i - f(x_i)`}
        {tex`f \leftarrow f + \eta \, h`}
      </Formulas>
    </>
  ),
  loss: () => (
    <>
      <p>
        Invent a loss {tex`L`}, or write Huber's. Each tree is fitted to its negative gradient, on a
        standardised target. Any loss passes if it rises far from {tex`y`} on both sides, and your
        gradient matches its slope.
      </p>
      <Formulas>{tex`r_i = -\frac{\partial L(y_i, f_i)}{\partial f_i}`}</Formulas>
    </>
  ),
};
