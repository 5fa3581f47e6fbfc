/** The guide. boosting_lab/settings/learn.py gives the chapters their titles and their order. */

import "./guide.css";
import { Bagging, Forest, MoreTrees, OutOfBag } from "./averaging";
import { AdaBoost, Choosing, Gradient, Overfitting } from "./boosting";
import { Cart, Fragile, Workspace } from "./trees";

export const CHAPTERS = {
  fragile: Fragile,
  workspace: Workspace,
  cart: Cart,
  bagging: Bagging,
  oob: OutOfBag,
  forest: Forest,
  "more-trees": MoreTrees,
  adaboost: AdaBoost,
  gradient: Gradient,
  overfitting: Overfitting,
  choosing: Choosing,
};
