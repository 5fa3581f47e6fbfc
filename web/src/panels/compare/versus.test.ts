import { expect, test } from "vitest";
import { formatVersus, getDefaultVersus, parseVersus } from "./versus";

test.each([
  "extra,features_2",
  "gradient,depth_1,rate_0.5,stop_1",
  "gradient,loss_quantile,quantile_0.2",
  "gradient,loss_poisson",
  "gradient,loss_exponential",
])("%s round-trips", (text) => {
  expect(formatVersus(parseVersus(text))).toBe(text);
});

test("parsing resets omitted method settings and ignores data settings", () => {
  const settings = parseVersus("forest,trees_7,noise_0.5");
  expect(settings).toMatchObject({ method: "forest", trees: 7, depth: undefined });
  expect(settings).not.toHaveProperty("noise");
});

test("averaging methods are compared with boosting by default", () => {
  const methods = ["tree", "extra", "forest", "adaboost"] as const;
  expect(methods.map(getDefaultVersus)).toEqual(["forest", "gradient", "gradient", "forest"]);
});
