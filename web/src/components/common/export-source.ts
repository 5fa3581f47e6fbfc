/** What the Share dialog exports. A stage that replaces the map registers what it shows instead. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Surface } from "../../canvas/axes";
import type { CurveChart } from "../../canvas/curves";

export interface Caption {
  title: string;
  /** Figures and caveats, which go under the title. */
  notes: (string | false)[];
}

export interface CsvColumn {
  name: string;
  /** Indexed by round. */
  values: ArrayLike<number>;
}

export interface ExportContent {
  /** The start of each file's name. */
  fileStem: string;
  /** With several draw functions, the maps stand side by side. */
  map: Caption & { isWide: boolean; drawFunctions: ((surface: Surface) => void)[] };
  curves: Caption & { chart: CurveChart };
  csv: { indexName: "round" | "depth"; lastRound: number; columns: CsvColumn[] };
}

/** Returns undefined while what is on screen is incomplete. */
export type ExportSource = () => ExportContent | undefined;

export const stageExportSource = signal<ExportSource | undefined>(undefined);

export function useExportSource(source: ExportSource): void {
  useLayoutEffect(() => {
    stageExportSource.value = source;
    return () => {
      if (stageExportSource.peek() === source) stageExportSource.value = undefined;
    };
  }, [source]);
}
