/** The workspace: the rail, the map with its playback and strip, and the open panel. */

import { useLayoutEffect } from "preact/hooks";
import { MapPreview } from "../components/controls/MapPreview";
import { MapStage } from "../components/map/MapStage";
import { Strip } from "../components/strip/Strip";
import { engineStatus } from "../rpc/client";
import { isRunComplete } from "../state/completion";
import { canStackMapAndPane, hasMapView, layout } from "../state/layout";
import { isPartVisible, setting } from "../state/settings";
import { FEATURES, openPanel } from "./features";
import { Header } from "./Header";
import { Notices } from "./Notices";
import {
  hasTimeline,
  isMapVisible,
  isPanelVisible,
  isRailVisible,
  openStage,
  panelLayout,
} from "./navigation";
import { PlaybackControls, SkipToPlay } from "./PlaybackControls";
import { PresentationHeader } from "./Presentation";
import { Rail } from "./Rail";
import { SidePanel } from "./SidePanel";
import { StageNav } from "./StageNav";

export function App() {
  const isPresenting = layout.value === "present";
  const isStacked = layout.value === "stacked";
  const panel = openPanel.value;
  const MainView = panel?.MainView ?? MapStage;
  const hasPlayback = isPartVisible("transport") && hasTimeline.value;
  const hasPane = isRailVisible.value || isPanelVisible.value;
  // Under a stacked map, the strip is part of the Curves panel.
  const hasStrip =
    isPartVisible("strip") && hasTimeline.value && !isPresenting && !(isStacked && hasPane);
  return (
    <>
      {hasPlayback && isMapVisible.value && !setting.embed.value && <SkipToPlay />}
      {!isPresenting && <Header />}
      <Notices />
      <main
        class="workspace"
        data-panel={panel?.id}
        data-stage={openStage.value}
        data-panel-layout={panelLayout.value}
        data-has-pane={hasPane}
      >
        {isPresenting && <PresentationHeader />}
        <Rail />
        <section class="stage" aria-label="The model" hidden={!isMapVisible.value}>
          <MainView />
          {hasPlayback && !isPresenting && <PlaybackControls />}
          {isPartVisible("transport") && !hasPlayback && <div class="playback-spacer" />}
          {hasStrip && <Strip />}
          {isPartVisible("strip") && !hasTimeline.value && <div class="strip-spacer" />}
        </section>
        {isStacked && !isMapVisible.value && canStackMapAndPane.value && <MapPreview />}
        <SidePanel />
        {hasPlayback && isPresenting && <PlaybackControls />}
      </main>
      {isStacked && !hasMapView.value && <StageNav />}
      {FEATURES.map(({ Dialogs }, i) => Dialogs && <Dialogs key={i} />)}
      <PageState />
    </>
  );
}

/** Publishes the state to host pages and tests. Canvases are drawn in the same render as this. */
function PageState() {
  const engine = engineStatus.value.state;
  const run = isRunComplete.value ? "done" : "running";
  useLayoutEffect(() => {
    Object.assign(document.documentElement.dataset, { engine, run });
  });
  return null;
}
