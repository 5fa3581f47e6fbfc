/** The chapters on bagging and forests. */

import type { PartialSettings } from "../../../utils/schema";
import { Figure } from "./Figure";
import { Formulas } from "./Formulas";

const BAGGED: PartialSettings = {
  data: "blobs",
  points: 150,
  method: "bagging",
  trees: 60,
  depth: 14,
};

export const Bagging = () => (
  <>
    <p>
      If we had sixty samples, we could grow a tree on each and average away their luck. We have
      one. So bagging makes imitations of it: from the {tex`n`} training rows it draws {tex`n`} at
      random, putting each back before the next draw. This is a <b>bootstrap sample</b>.
    </p>
    <Figure
      title="A bootstrap sample"
      settings={{ data: "blobs", method: "bagging", points: 16, trees: 3, alone: 1 }}
    >
      The first of three trees, on 16 rows. The hollow points are those that it never drew. Select
      the other two in the strip.
    </Figure>

    <p>
      One draw misses a given row with probability {tex`1 - 1 / n`}. The chance that all {tex`n`}{" "}
      draws miss it hardly depends on {tex`n`}:
    </p>
    <Formulas>{tex`(1 - 1/n)^n \approx e^{-1} \approx 0.37`}</Formulas>
    <p>
      So each tree sees about <b>63%</b> of the rows, some of them several times, and never sees the
      other <b>37%</b>. The ensemble's answer is the mean of its {tex`T`} trees' answers:
    </p>
    <Formulas>{tex`F(x) = \frac{f_1(x) + f_2(x) + \cdots + f_T(x)}{T}`}</Formulas>
    <Figure title="One bagged tree" settings={{ ...BAGGED, alone: 1 }}>
      The first of sixty, alone on the map.
    </Figure>
    <Figure title="The mean of sixty" settings={BAGGED}>
      Press Play to average them in, one at a time.
    </Figure>

    <p>
      Each tree is as erratic as ever. But they agree about the real pattern and disagree about the
      flukes, so the pattern stays and the flukes fade.
    </p>
  </>
);

const RINGS: PartialSettings = {
  data: "circles",
  noise: 0.35,
  method: "forest",
  trees: 100,
  seed: 2,
};

export const OutOfBag = () => (
  <>
    <p>
      The rows that a tree never drew are <b>out of bag</b>. To that tree they are as new as any
      test point, and we know their labels. That makes a test possible without a test set.
    </p>
    <ol>
      <li>Take one training row.</li>
      <li>Find the trees that never drew it: about 37 in every 100.</li>
      <li>Average just those trees, and see whether they get the row right.</li>
    </ol>
    <p>The share of rows that fail this test is the out-of-bag error.</p>
    <Figure title="Out of bag against test" settings={RINGS} controls={["seed", "points"]}>
      A forest of 100 trees. The grey curve uses no test points. Press New sample several times, and
      see which error is higher. Then try 2,000 points.
    </Figure>

    <p>
      It tends to be pessimistic early on, when each row has only a tree or two to speak for it.
      Later it settles near the test error, though not on it: both are counts over a few hundred
      points, and each can be off by a couple of percentage points.
    </p>
    <p>
      It assumes that rows are independent. If the same patient appears twice, one copy can be in
      the bag while the other is out, and the estimate will be too optimistic.
    </p>
  </>
);

const MOONS: PartialSettings = { data: "moons", points: 150, noise: 0.35, trees: 100 };

export const Forest = () => (
  <>
    <p>
      Averaging can only cancel the mistakes that trees do not share. Suppose that each tree's
      answer has variance {tex`\sigma^2`}, and that any two have correlation {tex`\rho`}. Then the
      mean of {tex`T`} trees has
    </p>
    <Formulas>{tex`\text{variance} = \rho \sigma^2 + \frac{1 - \rho}{T} \sigma^2`}</Formulas>
    <p>
      More trees shrink the second term, and do nothing to the first. Bagged trees are quite alike,
      because they all reach for the same strong features. A <b>random forest</b> lowers {tex`\rho`}{" "}
      by <b>feature sampling</b>: at each split, a tree may choose from only a few of the {tex`d`}{" "}
      features, drawn anew. For classes, the usual number is √{tex`d`}.
    </p>
    <Figure
      title="Two features, side by side"
      settings={{ ...MOONS, method: "bagging", panel: "compare", versus: "forest" }}
      controls={["seed"]}
    >
      Bagging is offered both features at each split, and the forest one. Press New sample to see
      whether the same one stays ahead.
    </Figure>

    <p>
      With two features this does little. A tree that is refused {tex`x_1`} at one split will soon
      be offered it at another, and a deep tree ends up fencing much the same ground. There is no
      overlooked third feature to discover.
    </p>
    <p>
      With thirty features, a sample of five hides the strongest one from five splits in every six,
      and the trees must find other ways to the answer. Each is a little worse, but their mistakes
      overlap less.
    </p>
    <Figure
      title="Thirty features"
      settings={{ data: "cancer", method: "forest", panel: "evaluate", report: "sweep" }}
    >
      The Explain stage shows how the errors depend on the number of features per split.
    </Figure>

    <p>
      <b>Extra Trees</b>, or extremely randomized trees, go further. A split draws one random
      threshold for each sampled feature, and keeps the best of those few. That makes the trees
      differ with no bootstrap, so each one sees every row, and there is no out-of-bag error. The
      trees split in different places, so their mean has a smoother boundary.
    </p>
    <Figure
      title="Extra Trees against a forest"
      settings={{ ...MOONS, method: "extra", panel: "compare", versus: "forest" }}
      controls={["seed"]}
    >
      Compare the two boundaries. Then press New sample several times: Extra Trees have the lower
      test error more often than not on this data, but the difference is small.
    </Figure>
  </>
);

const MANY: PartialSettings = { data: "blobs", method: "forest", trees: 400, depth: 14 };

export const MoreTrees = () => (
  <>
    <p>
      A forest of 400 deep trees has over ten thousand leaves. It sounds like a recipe for
      overfitting, and yet its test error just levels off.
    </p>
    <Figure title="400 deep trees" settings={MANY} controls={["trees"]}>
      On noisy data, the test curve fluctuates and settles. Raise Trees to 1,000, and it stays
      there.
    </Figure>

    <p>
      The reason is that no tree knows about the others. The 400th is grown by the same lottery as
      the first, and tries no harder to fit the data. The forest is an opinion poll of the trees
      that this lottery could produce. Asking more of them does not change the opinion; it only
      measures it better:
    </p>
    <Formulas>{tex`\text{standard error} \propto T^{-1/2}`}</Formulas>
    <p>
      Four times the trees halve the standard error of the forest's answer. The “best” round on such
      a curve is a lucky dip, and not worth stopping for. Use as many trees as you can afford to
      wait for.
    </p>
    <p>
      This does not mean that a forest cannot overfit. The answer that it settles on may itself
      follow the noise: the forest of 400 has learnt its training points by heart, wrong labels and
      all. The cure for that is shallower trees or bigger leaves, and not fewer trees.
    </p>
    <Figure title="Bigger leaves" settings={{ ...MANY, leaf: 20 }} controls={["leaf"]}>
      With at least 20 rows in a leaf, the forest no longer learns its points by heart, and its test
      error is no worse. Set Leaf size to 1 to compare.
    </Figure>
  </>
);
