import { expect, test } from "vitest";
import type { ColumnPreview } from "../../../generated/rpc";
import { resolveSettings } from "../../../utils/schema";
import { changeSplit, createDraft, fitsLink, matchesLinkKinds, updateDraft } from "./choices";

const first = { key: "a", task: "classification", columnCodes: "nCNC" } as const;

test("a second reading keeps the overrides and follows the new guesses elsewhere", () => {
  const draft = { ...createDraft(first), columns: "nCCC", holdout: "last" as const };
  const second = { key: "b", task: "regression", columnCodes: "nNNN" } as const;
  expect(updateDraft(draft, first, second)).toMatchObject({
    table: "b",
    task: "regression",
    columns: "nNCN",
    holdout: "last",
  });
});

test("a reading with another column count starts from its guesses", () => {
  const second = { ...first, key: "b", columnCodes: "NC" };
  const draft = { ...createDraft(first), target: 4 };
  expect(updateDraft(draft, first, second)).toEqual(createDraft(second));
});

test("a group column is left out until another column or split replaces it", () => {
  const columns = ["identifiers", null, null, null].map(
    (leftOut) => ({ leftOut }) as ColumnPreview,
  );
  let draft = createDraft(first);
  const steps = [
    { holdout: "group" },
    { splitby: 1 },
    { splitby: 2 },
    { splitby: 3 },
    { holdout: "last" },
  ] as const;
  const codes = steps.map((changes) => {
    draft = { ...draft, ...changeSplit(draft, { ...first, columns }, changes) };
    return draft.columns;
  });
  expect(codes).toEqual(["nCNC", "nCNC", "ncNC", "nCnC", "nCNC"]);
  expect(draft).toMatchObject({ holdout: "last", splitby: undefined });
});

test("a link fits a file of its width, and matches it only if the kinds agree", () => {
  const checkLink = (columns: string) => {
    const link = resolveSettings({ data: "table", columns });
    return [fitsLink(link, first), matchesLinkKinds(link, first)];
  };
  expect(checkLink("NcNC")).toEqual([true, true]);
  expect(checkLink("CCCC")).toEqual([true, false]);
  expect(checkLink("NC")).toEqual([false, false]);
});
