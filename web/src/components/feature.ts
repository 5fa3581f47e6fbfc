/** How an area of the product joins the workspace. features.ts lists them. */

import type { ComponentType } from "preact";
import type { Settings } from "../generated/schema";

/** What the user is doing: seeing how a model learns, tuning it, explaining it or coding it. */
export type StageId = "build" | "tune" | "explain" | "code";

/** "wide" also takes the rail's width, and "full" also takes the map's. */
export type PanelLayout = "beside" | "wide" | "full";

export interface Panel {
  id: Settings["panel"];
  label: string;
  /** The stage that lists this panel. The default is "build". */
  stage?: StageId;
  /** Shown beside the map while its tab is selected. */
  View: ComponentType;
  /** Replaces the map while this panel is open. */
  MainView?: ComponentType;
  /** The default is "beside". */
  layout?: PanelLayout;
  /** Adds a toggle, stored in the `expand` setting, that makes the layout "wide". */
  isExpandable?: boolean;
  /** False hides the playback controls and the strip. The default is true. */
  hasTimeline?: boolean;
  /** False if the panel could only ask for other settings. Its stage then opens on another. */
  canShow?(settings: Settings): boolean;
}

export const getPanelStage = (panel: Panel): StageId => panel.stage ?? "build";

export interface Feature {
  /** Called once, after the link has been opened. */
  start?(): void;
  panels?: Panel[];
  /** Buttons in the header. */
  Actions?: ComponentType;
  /** Under the data set thumbnails. */
  DataControls?: ComponentType;
  /** Dialogs that can open while the feature's controls are hidden. */
  Dialogs?: ComponentType;
  /** The rail's Learn tab. It is mounted while `isLearnOpen` is true. */
  Rail?: ComponentType;
}
