import { effect } from "@preact/signals";
import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";
import { callEngine, engineStatus } from "../../rpc/client";
import { isRunComplete } from "../../state/completion";
import { run } from "../../state/lab";
import { isPartVisible, setting } from "../../state/settings";

// One fetch for all three panels: they share most of their code, and are used together.
const createLazyView = (name: keyof typeof import("./panels")) =>
  lazy(() => import("./panels").then((views) => views[name]));

const Ledger = createLazyView("LedgerPanel");
const Tree = createLazyView("TreePanel");
const Point = createLazyView("PointPanel");
const Worksheet = createLazyView("Worksheet");

/**
 * Code is slow the first time that it runs. So once the lab is idle, this loads the panels and their
 * Greek letters and computes one ledger, so that the first panel opens as fast as the rest.
 */
function preloadInspectors(): void {
  const stop = effect(() => {
    if (engineStatus.value.state !== "ready" || !isRunComplete.value || !isPartVisible("panels"))
      return;
    const controller = new AbortController();
    const request = run.peek()?.request;
    // A failure here is met again, and reported, when a panel is opened.
    Promise.allSettled([
      ...[Ledger, Tree, Point].map((panel) => panel.preload()),
      document.fonts.load('1em "Inter Variable"', "α"),
      // An early round, which needs little memory however large the run.
      request &&
        callEngine(
          "ledger.explain_round",
          { settings: request, round: 2 },
          { signal: controller.signal },
        ),
    ]).then(() => stop());
    return () => controller.abort();
  });
}

export const inspect: Feature = {
  start: preloadInspectors,
  panels: [
    {
      id: "ledger",
      label: "Ledger",
      View: Ledger,
      get MainView() {
        return setting.worksheet.value === "none" ? undefined : Worksheet;
      },
    },
    { id: "tree", label: "Tree", View: Tree, isExpandable: true },
    { id: "point", label: "Point", View: Point },
  ],
};
