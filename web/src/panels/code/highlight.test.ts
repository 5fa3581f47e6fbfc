import { expect, test } from "vitest";
import { highlightPython } from "./highlight";

const SOURCE = `def fit(rate=1e-3):
    """Not a keyword: if

    Not a comment: #"""
    return f"{rate if rate else None}"  # scale`;

function getTexts(className: string): string[] {
  const tokens = highlightPython(SOURCE).flat();
  return tokens.filter((token) => token.className === className).map(({ text }) => text);
}

test("the tokens reassemble into the source", () => {
  const lines = highlightPython(SOURCE).map((tokens) => tokens.map(({ text }) => text).join(""));
  expect(lines).toEqual(SOURCE.split("\n"));
});

test("tokens are classified by syntax, inside f-strings too", () => {
  expect(getTexts("python-keyword")).toEqual(["def", "return", "if", "else", "None"]);
  expect(getTexts("python-name")).toEqual(["fit"]);
  expect(getTexts("python-number")).toEqual(["1e-3"]);
  expect(getTexts("python-comment")).toEqual(["# scale"]);
});
