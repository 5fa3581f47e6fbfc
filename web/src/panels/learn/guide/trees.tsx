/** The chapters on a single tree, and on the lab itself. */

import type { PartialSettings } from "../../../utils/schema";
import { Figure } from "./Figure";
import { Formulas } from "./Formulas";

const DEEP_TREE: PartialSettings = { data: "blobs", points: 150, method: "tree", depth: 14 };

export const Fragile = () => (
  <>
    <p>
      A decision tree sorts points by asking yes-or-no questions, such as “is {tex`x_1`} below
      0.4?”. Each answer leads to another question, and the last to a prediction. With enough
      questions, a tree can get every training point right.
    </p>
    <p>
      That is its weakness. Some points are flukes, and the tree builds a room for each. And since
      every question depends on those before it, one different choice near the top changes all that
      follows.
    </p>
    <Figure title="A deep tree" settings={DEEP_TREE} controls={["seed"]}>
      It gets every training point of two noisy blobs right. Press New sample a few times, and watch
      the map.
    </Figure>

    <p>
      All these samples come from the same source, so wherever the maps disagree, they are showing
      luck. This dependence on the sample is called <b>variance</b>. A very shallow tree has the
      opposite fault, <b>bias</b>: it is steady, but too simple to follow the pattern.
    </p>
    <p>
      An ensemble combines many trees to escape both. <b>Averaging</b> starts from deep trees and
      cancels their variance. <b>Boosting</b> starts from shallow trees and adds them up until the
      bias is gone.
    </p>
    <Figure title="A shallow tree" settings={{ ...DEEP_TREE, depth: 1 }} controls={["seed"]}>
      One question. Press New sample: the map is always two rectangles, though the blobs meet on a
      slant.
    </Figure>
  </>
);

const TOUR: PartialSettings = {
  data: "moons",
  method: "gradient",
  trees: 60,
  rate: 0.3,
  round: 12,
};

export const Workspace = () => (
  <>
    <p>
      Choose some data and a method, and the lab fits every tree at once. Play then replays the fit,
      one <b>round</b> at a time. A round adds one tree; for a single tree, it adds one level.
    </p>
    <Figure title="A model after 12 rounds" settings={TOUR}>
      The map shows round 12 of 60, and the curves mark it. Press Play, pause, and step back and
      forth.
    </Figure>

    <dl class="guide-terms">
      <dt>Map</dt>
      <dd>
        The model's answer everywhere. Purple means class A, yellow means B, and the shades between
        mean doubt. The dark line is the boundary. In boosting, the big points are those that the
        next tree will work hardest on. For regression, the answer is a staircase, and red lines are
        its residuals.
      </dd>
      <dt>Curves</dt>
      <dd>
        The error after each round. <b>Training</b> error is measured on the points that the model
        learnt from, and flatters it. <b>Test</b> error is measured on points that it has never
        seen, and is the one that counts.
      </dd>
      <dt>Strip</dt>
      <dd>Each tree by itself. Select one to see it on the map.</dd>
    </dl>
    <p>
      The lab has four <b>stages</b>, which share one data set and one model. Each has its own
      panels, beside the map.
    </p>
    <dl class="guide-terms">
      <dt>Build</dt>
      <dd>
        How does it learn? Besides Curves, Tree draws a whole tree, By hand lets you grow your own,
        Ledger has a round's arithmetic, and Point explains one prediction.
      </dd>
      <dt>Tune</dt>
      <dd>
        Which settings? Prune cuts a tree back, Compare runs two set-ups together, and “Is it luck?”
        repeats them on fresh samples.
      </dd>
      <dt>Explain</dt>
      <dd>
        What did it learn from a table? Scores, the importance and effect of each feature, and
        predictions for a file.
      </dd>
      <dt>Code</dt>
      <dd>Python that reproduces the screen.</dd>
    </dl>
    <p>
      The data, the method and their controls are in the <b>Settings</b> tab. Switching to it keeps
      this chapter, or a lesson, open.
    </p>
    <p>
      Tap the map to add a point, and the model refits. Undo takes it back. The page's address holds
      all of this, so a link brings someone to just what you see.
    </p>
  </>
);

const GROWING: PartialSettings = { data: "moons", points: 150, method: "tree", depth: 6 };

export const Cart = () => (
  <>
    <p>
      The usual recipe is CART, for classification and regression trees. It needs a score for how
      mixed a group of points is. If a share {tex`p`} of them are class B, their{" "}
      <b>Gini impurity</b> is 0 when they all agree and ½ when they are evenly split:
    </p>
    <Formulas>{tex`G = 2 p(1 - p)`}</Formulas>
    <p>
      CART tries every feature, and every threshold between two neighbouring values. Each try
      divides the {tex`n`} points into a left and a right group. It keeps the one that lowers the
      impurity most, and then does the same within each group.
    </p>
    <Formulas>{tex`\text{gain} = G - \frac{n_L}{n} G_L - \frac{n_R}{n} G_R`}</Formulas>
    <p>
      Take ten points, five of each class, so that {tex`G = 0.5`}. One split puts four A's on the
      left, and one A with five B's on the right. The left is pure and the right has{" "}
      {tex`G = 10 / 36`}, so the gain is {tex`0.5 - 0.6 \times 10 / 36 = 1 / 3`}.
    </p>
    <Figure title="Grow a tree" settings={{ ...GROWING, round: 1, panel: "tree" }}>
      One question is a stump. Step forward to add a level. Select a node in the diagram to see the
      gain of every split.
    </Figure>

    <p>
      Growth ends at the depth limit, or when a group is pure or too small to split. Such a group is
      a <b>leaf</b>, and predicts its own mix of classes. To predict a number instead, the impurity
      is the variance, and a leaf predicts its mean.
    </p>
    <p>
      Two habits follow. Each split uses one feature, so a slanted boundary comes out as a
      staircase. And the search is greedy: it never accepts a poor split for the sake of a good one
      after it.
    </p>
    <Figure
      title="Build one by hand"
      settings={{ data: "xor", noise: 0.1, method: "tree", panel: "manual" }}
    >
      On XOR, a first split through the middle gains almost nothing, and yet makes the next two
      easy. Draw your own splits on the map, and race CART.
    </Figure>
    <p>
      A tree that is grown to the end fits the noise too. <b>Pruning</b> cuts it back, by charging a
      price {tex`\alpha`} for each leaf and keeping the subtree that costs least:
    </p>
    <Formulas>{tex`\text{impurity} + \alpha \times \text{leaves}`}</Formulas>
    <p>
      The impurity is the mean over the leaves, weighted by their rows. Cross-validation chooses{" "}
      {tex`\alpha`}: it grows and prunes trees on part of the training rows, and scores them on the
      rest.
    </p>
    <Figure title="Prune a tree" settings={{ ...DEEP_TREE, panel: "prune" }}>
      A fully grown tree, in the Tune stage. Raise the pruning strength: branches go and training
      error rises, yet a much smaller tree has the lowest test error.
    </Figure>
  </>
);
