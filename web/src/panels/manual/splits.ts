/** The setting `splits` as a map from node path to split. settings/manual.py validates it. */

export type Side = "L" | "R";

export interface Split {
  /** From 0. */
  feature: number;
  /** A numeric split has a threshold, and a categorical one the categories that go left. */
  threshold?: number;
  categories?: number[];
  /** The side for missing values. Without one, the engine chooses as CART does. */
  missingSide?: Side;
}

export type Splits = ReadonlyMap<string, Split>;

/** The limits of settings/manual.py. */
const [MAX_SPLITS, MAX_DEPTH] = [255, 20];

/** Skips entries that it cannot read. The engine reports them. */
export function parseSplits(text: string): Splits {
  const splits = new Map<string, Split>();
  for (const entry of text.split("~")) {
    const match = /^([LR]*)(\d+)_(c?)([^_]*)(?:_([LR]))?$/.exec(entry);
    if (!match) continue;
    const [, path, featureNumber, categoryMark, value, missingSide] = match;
    const condition = categoryMark
      ? { categories: value ? value.split(".").map(Number) : [] }
      : { threshold: value === "inf" ? Infinity : Number(value) };
    splits.set(path, {
      feature: Number(featureNumber) - 1,
      ...condition,
      missingSide: missingSide as Side | undefined,
    });
  }
  return splits;
}

export function formatSplits(splits: Splits): string {
  const formatEntry = ([path, { feature, threshold, categories, missingSide }]: [
    string,
    Split,
  ]) => {
    const condition = categories
      ? `c${categories.join(".")}`
      : String(threshold).replace("Infinity", "inf").replace("+", "");
    return `${path}${feature + 1}_${condition}${missingSide ? `_${missingSide}` : ""}`;
  };
  const entries = [...splits].sort(([a], [b]) => a.length - b.length || a.localeCompare(b));
  return entries.map(formatEntry).join("~");
}

export const filterSplits = (splits: Splits, isKept: (path: string) => boolean): Splits =>
  new Map([...splits].filter(([path]) => isKept(path)));

/** The longest prefix of `path` that is a node of the tree. */
export function resolvePath(splits: Splits, path: string): string {
  let depth = 0;
  while (depth < path.length && splits.has(path.slice(0, depth))) depth++;
  return path.slice(0, depth);
}

/** Why the node at `path` cannot be given a split, or undefined if it can. */
export function getSplitLimitMessage(splits: Splits, path: string): string | undefined {
  if (splits.has(path)) return undefined;
  if (splits.size >= MAX_SPLITS) return `A hand-built tree can have at most ${MAX_SPLITS} splits.`;
  if (path.length >= MAX_DEPTH) return `A hand-built tree can be at most ${MAX_DEPTH} levels deep.`;
  return undefined;
}

/** Whether a feature value that is not missing goes to the left child. */
export const goesLeft = ({ threshold = 0, categories }: Split, value: number): boolean =>
  categories ? categories.includes(value) : value <= threshold;
