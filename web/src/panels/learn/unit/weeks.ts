/** The plan of the three-week unit. docs/teachers.md has the same plan, with links. */

import type { CHAPTERS } from "../guide/chapters";

export interface Week {
  /** The name of the built-in assignment, whose title is the week's. */
  assignment: string;
  objective: string;
  chapters: (keyof typeof CHAPTERS)[];
  lessons: string[];
  /** Titles by id. */
  exercises: Record<string, string>;
}

export const WEEKS: Week[] = [
  {
    assignment: "week-1-trees",
    objective:
      "How a tree is grown, why greedy growth can fail, and how pruning limits overfitting.",
    chapters: ["workspace", "cart", "fragile"],
    lessons: ["read-tree", "greedy", "pruning"],
    exercises: {
      gini: "Gini and entropy",
      gain: "Information gain",
      split: "The best weighted split",
      tree: "Grow a tree and predict",
    },
  },
  {
    assignment: "week-2-forests",
    objective: "Why averaging lowers variance, what out-of-bag error is, and what a forest adds.",
    chapters: ["bagging", "oob", "forest", "more-trees"],
    lessons: ["islands", "out-of-bag", "wide-table"],
    exercises: { bagging: "The bootstrap and the vote", oob: "Out-of-bag error" },
  },
  {
    assignment: "week-3-boosting",
    objective: "How each round corrects the last, what the learning rate does, and when to stop.",
    chapters: ["adaboost", "gradient", "overfitting", "choosing"],
    lessons: ["weights", "small-steps", "overfitting"],
    exercises: {
      "adaboost-step": "AdaBoost's alpha and weights",
      adaboost: "AdaBoost's loop",
      gradient: "Gradient boosting's loop",
      loss: "A loss of your own",
    },
  },
];
