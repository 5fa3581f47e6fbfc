/** The chapters on boosting, and on choosing a method. */

import { Fragment } from "preact";
import type { PartialSettings } from "../../../utils/schema";
import { Figure } from "./Figure";
import { Formulas } from "./Formulas";

const STUMPS: PartialSettings = { data: "moons", points: 150, method: "adaboost", trees: 50 };

export const AdaBoost = () => (
  <>
    <p>
      Bagged trees work apart. Boosted trees work in turn, each on what those before it got wrong.
      AdaBoost arranges this with a <b>weight</b> on every row. The weights start equal and add up
      to 1. Then each round does three things.
    </p>
    <p>
      <b>Fit</b> a small tree, often just a stump, to the weighted rows. Its error {tex`e`} is the
      total weight of the rows that it gets wrong.
    </p>
    <p>
      <b>Give it a vote</b>, {tex`\alpha`}. A tree that is no better than a coin gets none, and the
      vote grows as the error shrinks.
    </p>
    <Formulas>{tex`\alpha = \frac{1}{2} \, \ln \frac{1 - e}{e}`}</Formulas>
    <p>
      <b>Reweight</b> the rows, and rescale so that the weights add up to 1 again.
    </p>
    <Formulas>
      {tex`w_\text{wrong} \gets w_\text{wrong} \times \exp(\alpha)`}
      {tex`w_\text{right} \gets w_\text{right} \times \exp(-\alpha)`}
    </Formulas>
    <p>
      Say that a stump misclassifies two rows of five. Then {tex`e = 0.4`} and {tex`\alpha = 0.203`}
      . The two go from 1/5 each to 1/4, and the other three to 1/6. The mistakes now hold exactly
      half of the weight, as they do after every round at a learning rate of 1. The same stump would
      score no better than a coin, so the next one has to be different.
    </p>
    <Figure title="One stump" settings={{ ...STUMPS, round: 1, panel: "ledger" }}>
      Its mistakes have grown. Step forward: the Ledger works each round's error, vote and weights
      with the real numbers.
    </Figure>
    <Figure title="Fifty stumps" settings={STUMPS}>
      The weight is on the hard cases, where the moons meet.
    </Figure>

    <p>
      To predict, each tree {tex`h`} says +1 for class B or −1 for class A, and the sign of the
      weighted sum decides.
    </p>
    <Formulas>{tex`F(x) = \alpha_1 h_1(x) + \cdots + \alpha_T h_T(x)`}</Formulas>
    <p>
      The error rate need not fall in every round. What always falls is the training rows' mean of{" "}
      {tex`\exp(-y F)`}, where {tex`y`} is the true ±1. That loss is steep: one confident mistake
      can outweigh hundreds of rows, which is why wrong labels lead AdaBoost astray.
    </p>
  </>
);

const WAVE: PartialSettings = {
  data: "wave",
  points: 100,
  method: "gradient",
  depth: 1,
  rate: 0.5,
};

export const Gradient = () => (
  <>
    <p>
      Begin with the simplest model there is: predict the mean everywhere. Each row's error is its{" "}
      <b>residual</b>. Now fit a small tree {tex`h`} to the residuals, and add a fraction{" "}
      {tex`\eta`} of it to the model. The residuals shrink. Repeat.
    </p>
    <Formulas>
      {tex`r = y - F(x)`}
      {tex`F(x) \gets F(x) + \eta h(x)`}
    </Formulas>
    <p>
      If the model says 6 and the truth is 10, the residual is 4. Should the tree predict that
      exactly, a <b>learning rate</b> of {tex`\eta = 0.5`} moves the model to 8, and leaves a
      residual of 2 for the trees to come.
    </p>
    <Figure title="One stump" settings={{ ...WAVE, round: 1 }}>
      The lower plot shows the residuals, and the tree that is about to be added. Step forward.
    </Figure>
    <Figure title="Forty stumps" settings={{ ...WAVE, round: 40 }}>
      The staircase follows the wave, and the residuals are small.
    </Figure>

    <p>
      Why “gradient”? Measure an error by the loss {tex`L = (y - F)^2 / 2`}. Its slope, as {tex`F`}{" "}
      changes, is {tex`-(y - F)`}. So the residual points straight downhill, and each tree is a step
      of gradient descent. Seen that way, any loss with a slope will do:
    </p>
    <Formulas>{tex`r = - \frac{\partial L}{\partial F}`}</Formulas>
    <p>
      Under absolute loss, {tex`r`} is just the sign of the error, so an outlier pulls no harder
      than any other row. For two classes, {tex`F`} is the log of the odds of B, {tex`y`} is 0 or 1,
      and the log loss gives a residual that is again truth minus prediction:
    </p>
    <Formulas>
      {tex`p = \frac{1}{1 + \exp(-F)}`}
      {tex`r = y - p`}
      {tex`\text{leaf} = \frac{\Sigma\, r}{\Sigma\, p(1 - p)}`}
    </Formulas>
    <p>
      The last formula sizes a leaf's step by the curvature of the loss, which is Newton's method.
      XGBoost uses the curvature to choose the splits as well.
    </p>

    <p>
      The <b>loss</b> decides what the model estimates. Squared loss gives the mean, and absolute
      loss the median. <b>Huber</b> loss is squared for small errors and absolute for large ones.{" "}
      <b>Quantile</b> loss gives the value that a fraction {tex`q`} of the targets lie below: its
      residual is {tex`q`} for a row above the model, and {tex`q - 1`} for one below.
    </p>
    <p>
      <b>Poisson</b> loss is for counts. The trees add up to the logarithm of the prediction, which
      is therefore always positive. For two classes, <b>exponential</b> loss is the one that
      AdaBoost minimises.
    </p>
    <Figure
      title="Fit a quantile"
      settings={{ data: "wave", noise: 0.5, method: "gradient", loss: "quantile", quantile: 0.9 }}
      controls={["quantile"]}
    >
      About nine training points in ten lie below the model. Set Quantile to 0.1, and about one in
      ten does.
    </Figure>
  </>
);

const NOISY: PartialSettings = {
  data: "chirp",
  noise: 0.6,
  method: "gradient",
  trees: 150,
  rate: 0.5,
};

export const Overfitting = () => (
  <>
    <p>
      Every boosted tree is aimed at whatever is still wrong. At first that is the pattern. Once the
      pattern is used up, what is still wrong is noise, and boosting fits that just as eagerly.
      Training error keeps falling, while test error turns and climbs. So here, unlike in a forest,
      the number of trees is something to tune.
    </p>
    <Figure title="A learning rate of 0.5" settings={NOISY}>
      Test MSE is lowest early on. Go to the best test round, and then to the last.
    </Figure>
    <Figure title="The same data at 0.05" settings={{ ...NOISY, rate: 0.05 }}>
      The minimum comes about ten times later, and is a little lower.
    </Figure>

    <p>Four things slow it down, and one stops it.</p>
    <ul>
      <li>
        <b>A lower learning rate</b> makes the minimum wider, and often a little lower. A tenth of
        the rate needs about ten times the trees.
      </li>
      <li>
        <b>Smaller trees or bigger leaves</b> make it harder to single out one noisy row.
      </li>
      <li>
        <b>Fewer rows for each tree</b> slows the memorising. It does not always improve the best
        round, least of all at a high rate.
      </li>
      <li>
        <b>A penalty on the leaves</b>, XGBoost's {tex`\lambda`}, shrinks the steps that rest on few
        rows.
      </li>
      <li>
        <b>Early stopping</b> holds some training rows back, and keeps the round that does best on
        them.
      </li>
    </ul>
    <p>
      Why not just keep the best test round? Because the test points would then have helped to
      choose the model, and their verdict on it would be too optimistic.
    </p>
    <Figure title="Early stopping" settings={{ ...NOISY, stop: true }} controls={["stop"]}>
      At a rate of 0.5, the fit ends long before its 150 trees. Turn it off to compare.
    </Figure>
  </>
);

const METHODS = [
  ["One tree", "someone must be able to read the rules.", "It is fragile. Keep it shallow."],
  ["Bagging", "only a few of the features matter.", "Its trees are much alike."],
  ["Random forest", "you want a good answer with no tuning.", "It is large, and slow to predict."],
  ["AdaBoost", "the labels are clean, and simple rules nearly work.", "It chases wrong labels."],
  [
    "Gradient boosting",
    "you want the last bit of accuracy, or your own loss.",
    "It must be stopped.",
  ],
];

const CHECKERBOARD: PartialSettings = { data: "checkerboard", depth: 4, versus: "forest" };

export const Choosing = () => (
  <>
    <p>
      Start with a baseline: always answer the commonest class, or the mean. Then try a random
      forest, which is hard to set up badly and estimates its own error. If you need more, try
      gradient boosting with a low rate and early stopping. On large tables it often wins, by a
      little.
    </p>
    <dl class="guide-terms">
      {METHODS.map(([name, use, weakness]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            Choose it when {use} {weakness}
          </dd>
        </Fragment>
      ))}
    </dl>
    <Figure title="A forest against boosting" settings={{ ...CHECKERBOARD, panel: "compare" }}>
      Gradient boosting and a forest, on the same checkerboard.
    </Figure>

    <p>
      All of them share a tree's limits. Their answers go flat beyond the range of the training
      data, so they cannot continue a trend. And they work on columns that mean something, not on
      raw pixels or sound.
    </p>
    <p>
      Whichever wins on one sample, be slow to believe it. With 500 test points, an error of 10% is
      uncertain by more than a percentage point either way.
    </p>
    <Figure title="One sample or thirty" settings={{ ...CHECKERBOARD, panel: "luck" }}>
      Both methods are rerun on 30 fresh samples. See how often each wins.
    </Figure>
  </>
);
